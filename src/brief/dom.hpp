// HTML parsed as a browser would, within the limits on size and nesting.
#pragma once
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct GumboInternalNode;

namespace homeroom::brief {

// An element or a run of text. Valid while its Dom lives.
class Node {
 public:
  explicit Node(const GumboInternalNode* node) : node_{node} {}

  bool is_text() const;
  std::string tag() const;  // in lower case
  std::optional<std::string_view> attribute(const char* name) const;
  std::string_view attribute_or_empty(const char* name) const {
    return attribute(name).value_or("");
  }
  bool has_class(std::string_view name) const;
  std::vector<Node> children() const;
  // All the text inside, as written.
  std::string text() const;
  // The HTML that this element was parsed from.
  std::string_view source() const;

  // Elements inside, in order. A match is not searched further.
  using Test = std::function<bool(const Node&)>;
  std::vector<Node> find_all(const Test& test) const;
  std::optional<Node> find(const Test& test) const;
  std::optional<Node> find_class(std::string_view name) const;

 private:
  const GumboInternalNode* node_;
};

class Dom {
 public:
  // The HTML must outlive this.
  explicit Dom(std::string_view html);
  ~Dom();
  Node root() const { return Node{root_}; }

 private:
  class Arena;
  std::unique_ptr<Arena> arena_;
  const GumboInternalNode* root_;
};

}  // namespace homeroom::brief
