// The equations of Word and PowerPoint, as TeX.
#pragma once
#include <pugixml.hpp>
#include <string>

namespace homeroom::documents {

std::string tex_of(pugi::xml_node equation);

}  // namespace homeroom::documents
