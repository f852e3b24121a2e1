#include "documents/office_package.hpp"

#include "base/archive.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "documents/formats.hpp"
#include "documents/office_math.hpp"

namespace homeroom::documents {

bool is_switched_on(pugi::xml_node property) {
  return !property.empty() && !one_of(property.attribute("w:val").value(), {"0", "false", "off"});
}

OfficePackage::OfficePackage(std::string name, const std::string& bytes) : name_{std::move(name)} {
  // Office wraps what it encrypts in its older container.
  if (bytes.starts_with("\xD0\xCF\x11\xE0")) {
    throw Error{Code::invalid_input,
                {name_ + " is encrypted with a password, or is an old Office file with a new name",
                 "Open it, and save a copy with no password in the current format."}};
  }
  std::size_t budget = limits::document_bytes;
  try {
    ArchiveReader archive{name_, bytes};
    while (const auto entry = archive.next()) {
      if (!one_of(extension_of(entry->path), {"xml", "rels"}) && !entry->path.ends_with(".rels"))
        continue;
      auto part = bytes_.size() < limits::export_entries ? archive.read(budget) : std::nullopt;
      if (!part) refuse_size(name_, megabytes(limits::document_bytes) + " unpacked");
      budget -= part->size();
      bytes_[entry->path] = std::move(*part);
    }
  } catch (const Error& error) {
    if (error.code() == Code::too_large) throw;
    refuse_damaged(name_);
  }
  // libarchive can read the start of a zip whose directory, at the end, is gone.
  if (!std::string_view{bytes}
           .substr(bytes.size() - std::min<std::size_t>(bytes.size(), 66'000))
           .contains("PK\x05\x06"))
    refuse_damaged(name_);
}

pugi::xml_node OfficePackage::part(const std::string& path) {
  if (!bytes_.contains(path)) return {};
  const auto [parsed, is_new] = parsed_.try_emplace(path);
  if (is_new) {
    std::string& xml = bytes_[path];
    if (!parsed->second.load_buffer_inplace(xml.data(), xml.size(),
                                            pugi::parse_default | pugi::parse_ws_pcdata_single))
      refuse_damaged(name_);
    walk(parsed->second, [](pugi::xml_node node, std::string_view name) {
      if (name.contains(':')) node.set_name(std::string{name.substr(name.find(':') + 1)}.c_str());
      return true;
    });
  }
  return parsed->second.document_element();
}

std::map<std::string, std::string> OfficePackage::relations(const std::string& path) {
  const std::filesystem::path folder = std::filesystem::path{path}.parent_path();
  std::map<std::string, std::string> targets;
  for (const auto each : part((folder / "_rels" / file_name_of(path)).generic_string() + ".rels")
                             .children("Relationship")) {
    const bool is_outside = std::string_view{each.attribute("TargetMode").value()} == "External";
    const std::string target = is_outside ? each.attribute("Target").value()
                                          : (folder / each.attribute("Target").value())
                                                .lexically_normal()
                                                .relative_path()
                                                .generic_string();
    targets[each.attribute("Id").value()] = target;
    targets[std::string{file_name_of(each.attribute("Type").value())}] = target;
  }
  return targets;
}

std::string OfficePackage::main_part() {
  const std::string path = relations("")["officeDocument"];
  if (!part(path)) refuse_damaged(name_);
  return path;
}

std::string text_in(pugi::xml_node root) {
  std::string text;
  walk(root, [&](pugi::xml_node node, std::string_view name) {
    const bool is_in_cell = std::string_view{node.parent().name()} == "tc" ||
                            std::string_view{node.parent().parent().name()} == "tc";
    if (name == "t") text += node.text().get();
    if (name == "noBreakHyphen") text += '-';
    if (name == "tab" || (name == "p" && is_in_cell && node.previous_sibling("p"))) text += ' ';
    if (name == "tc" && node.previous_sibling("tc")) text += " | ";
    if (one_of(name, {"br", "cr", "tr"}) || (name == "p" && !is_in_cell)) text += '\n';
    if (name == "oMath") text += tex_of(node);
    const pugi::xml_node vanish =
        name == "r" ? node.child("rPr").child("vanish") : pugi::xml_node{};
    return !one_of(name, {"del", "moveFrom", "pPr", "oMath"}) && !is_switched_on(vanish);
  });
  return std::string{trim(text)};
}

}  // namespace homeroom::documents
