// The XML parts of a Word or PowerPoint file. Elements are named without their prefix.
#pragma once
#include <map>
#include <pugixml.hpp>
#include <string>

namespace homeroom::documents {

class OfficePackage {
 public:
  OfficePackage(std::string name, const std::string& bytes);

  // Empty if there is no such part.
  pugi::xml_node part(const std::string& path);
  // The parts that this one refers to, by the id of each reference and by its type, as in "styles".
  std::map<std::string, std::string> relations(const std::string& path);
  // The one that holds the document.
  std::string main_part();

 private:
  std::string name_;
  std::map<std::string, std::string> bytes_;
  std::map<std::string, pugi::xml_document> parsed_;
};

// Visits elements in order, and goes into those for which `visit` returns true.
template <class Visit>
void walk(pugi::xml_node root, Visit visit) {
  for (pugi::xml_node node = root.first_child(); node;) {
    const std::string_view name = node.name();
    // A Fallback repeats the Choice before it.
    if (name != "Fallback" && visit(node, name) && node.first_child()) {
      node = node.first_child();
      continue;
    }
    while (node != root && !node.next_sibling()) node = node.parent();
    node = node == root ? pugi::xml_node{} : node.next_sibling();
  }
}

// Its runs, with a line for each paragraph and row, and bars between cells.
std::string text_in(pugi::xml_node root);
// One of Word's, which is on by being there unless it says otherwise.
bool is_switched_on(pugi::xml_node property);

}  // namespace homeroom::documents
