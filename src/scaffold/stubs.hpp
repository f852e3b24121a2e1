// What a brief asks to be in the student's source files, as values for their templates.
#pragma once
#include <set>

#include "base/file_set.hpp"
#include "base/json.hpp"
#include "scaffold/imports.hpp"

namespace homeroom::scaffold {

// Leaves out the functions that the files already define.
json::object stub_values(const std::vector<brief::TextBlock>& passages, const Language& language,
                         const Imports& imports, const FileSet& files);
json::object import_values(const Imports& imports, const std::set<std::string>& own_modules);
// The title and summary, safe in a comment or docstring of the language.
json::object header_values(const std::string& title, const std::string& summary,
                           const Language& language);

}  // namespace homeroom::scaffold
