# Writes OUTPUT, the source of all_assets(), from FILES under ROOT.
set(entries "")
foreach(file IN LISTS FILES)
  file(READ ${ROOT}/${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(REGEX REPLACE "^(assets|src)/" "" name ${file})
  string(APPEND entries "    {\"${name}\", \"${bytes}\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"base/assets.hpp\"
using namespace std::string_view_literals;
std::span<const homeroom::Asset> homeroom::all_assets() {
  static constexpr Asset table[] = {
${entries}  };
  return table;
}
")
