#include "store/migrations/uploads.hpp"

#include "base/crypto.hpp"
#include "base/text.hpp"

namespace homeroom::store {

void move_uploads(Database& database) {
  for (const Row& upload : database.run("SELECT id, owner_id FROM uploads")) {
    Parameters row{{"id", upload.text("id")}, {"owner_id", upload.integer("owner_id")}};
    Sha256 hash;
    for (const Row& piece : database.run(
             "SELECT start FROM upload_pieces WHERE upload_id = :id ORDER BY start", row)) {
      row["start"] = piece.integer("start");
      const std::string bytes =
          from_base64(
              database
                  .run("SELECT bytes FROM upload_pieces WHERE upload_id = :id AND start = :start",
                       row)
                  .at(0)
                  .text("bytes"))
              .value();
      hash.add(bytes);
      row["bytes"] = Blob{bytes};
      database.run(
          "INSERT INTO upload_parts (upload_id, owner_id, start, bytes) VALUES (:id, :owner_id, "
          ":start, :bytes)",
          row);
    }
    row["digest"] = hash.hex();
    database.run("UPDATE uploads SET digest = :digest WHERE id = :id", row);
  }
}

}  // namespace homeroom::store
