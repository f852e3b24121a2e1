#include <set>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "documents/formats.hpp"
#include "documents/office_package.hpp"

namespace homeroom::documents {
namespace {

struct Slide {
  std::string title;
  std::vector<std::string> texts;
};

Slide read_shapes(pugi::xml_node root) {
  Slide slide;
  walk(root, [&](pugi::xml_node shape, std::string_view name) {
    if (name != "sp" && name != "tbl") return true;
    const std::string_view role =
        shape.child("nvSpPr").child("nvPr").child("ph").attribute("type").value();
    const std::string text = text_in(shape);
    if (one_of(role, {"title", "ctrTitle"}) && slide.title.empty()) {
      slide.title = text;
    } else if (!text.empty() && !one_of(role, {"sldNum", "dt", "ftr", "hdr"})) {
      slide.texts.push_back(text);
    }
    return false;
  });
  return slide;
}

}  // namespace

Document read_pptx(const std::string& name, const std::string& bytes) {
  OfficePackage package{name, bytes};
  const std::string path = package.main_part();
  if (std::string_view{package.part(path).name()} != "presentation") refuse_damaged(name);
  auto slides = package.relations(path);
  Document document;
  std::set<std::string> read;  // so that one large part cannot be named many times
  const auto shapes_of = [&](const std::string& part) {
    return read.insert(part).second ? read_shapes(package.part(part)) : Slide{};
  };
  for (const auto listed : package.part(path).child("sldIdLst").children("sldId")) {
    if (document.sections.size() == limits::document_pages)
      refuse_size(name, counted(limits::document_pages, "slide"));
    const std::string& part = slides[listed.attribute("r:id").value()];
    if (!package.part(part)) refuse_damaged(name);
    const auto number = std::ssize(document.sections) + 1;
    const Slide slide = shapes_of(part);
    document.start_section(slide.title, number);
    for (const auto& text : slide.texts) document.add_paragraph(text, number);
    for (const auto& note : shapes_of(package.relations(part)["notesSlide"]).texts)
      document.add_paragraph(note, number);
  }
  return document;
}

}  // namespace homeroom::documents
