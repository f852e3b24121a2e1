// A fixture that runs each test on a fresh SQLite file and in a fresh PostgreSQL schema.
#pragma once
#include <gtest/gtest.h>

#include <cstdlib>

#include "base/crypto.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "store/store.hpp"

namespace homeroom {

class EachDatabase : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "postgres") {
      ASSERT_NE(std::getenv("HOMEROOM_TEST_POSTGRES"), nullptr) << "scripts/test starts the server";
      connect()->run("CREATE SCHEMA " + name_);
    }
    database = connect();
    store::migrate(*database);
    ada = store::find_or_add_owner(*database, "https://school.example", 7);
  }

  void TearDown() override {
    database.reset();
    fs::remove_all(folder_);
  }

  // Another connection to the same store, as another process would have.
  std::unique_ptr<store::Database> connect() const {
    if (GetParam() == "postgres") {
      const char* url = std::getenv("HOMEROOM_TEST_POSTGRES");
      return store::connect_postgres(std::string{url != nullptr ? url : ""} +
                                     "&options=-csearch_path%3D" + name_);
    }
    fs::create_directories(folder_);
    return store::connect_sqlite(folder_ / "store");
  }

  std::unique_ptr<store::Database> database;
  store::Owner ada{};

 private:
  std::string name_ = "test_" + replace_all(random_uuid(), "-", "");
  fs::path folder_ = fs::temp_directory_path() / name_;
};

#define ON_EACH_DATABASE(Suite)                                            \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("sqlite", "postgres"), \
                           [](const auto& test) { return test.param; })

}  // namespace homeroom
