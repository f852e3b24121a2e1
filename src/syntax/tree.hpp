// Parses a source file with tree-sitter. For this layer alone.
#pragma once
#include <tree_sitter/api.h>

#include <chrono>
#include <memory>
#include <string>

namespace homeroom::syntax {

template <class T, void (*Release)(T*)>
using Owned = std::unique_ptr<T, std::integral_constant<decltype(Release), Release>>;

const TSLanguage* grammar_of(const std::string& language);

// This runs outside the sandbox, and recovering from errors can take quadratic time.
struct ParseTimer {
  std::chrono::steady_clock::time_point at =
      std::chrono::steady_clock::now() + std::chrono::seconds{20};

  bool is_past() const { return std::chrono::steady_clock::now() > at; }
  void check() const;
};

// A file with errors gives what parses. Python's whole lines of comment are not in its tree.
Owned<TSTree, ts_tree_delete> parse(std::string_view source, const std::string& language,
                                    ParseTimer& timer);

}  // namespace homeroom::syntax
