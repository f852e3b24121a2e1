#include "brief/dom.hpp"

#include <fmt/core.h>
#include <gumbo.h>

#include <chrono>
#include <ctime>
#include <memory_resource>
#include <span>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"

namespace homeroom::brief {
namespace {

using namespace std::chrono_literals;

[[noreturn]] void refuse_nesting() {
  throw Error{Code::too_large,
              {compose("The brief's HTML is nested more than {} deep", limits::brief_depth),
               "Copy its text into a Markdown file, and use {--brief}."}};
}

std::chrono::nanoseconds thread_cpu_time() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds{time.tv_sec} + std::chrono::nanoseconds{time.tv_nsec};
}

bool is_element(const GumboNode* node) {
  return node->type == GUMBO_NODE_ELEMENT || node->type == GUMBO_NODE_TEMPLATE;
}

std::span<GumboNode*> child_nodes(const GumboNode* node) {
  if (!is_element(node)) return {};
  const GumboVector& children = node->v.element.children;
  return {reinterpret_cast<GumboNode**>(children.data), children.length};
}

void check_depth(const GumboNode* node, std::size_t depth) {
  if (depth > limits::brief_depth) refuse_nesting();
  for (const GumboNode* child : child_nodes(node)) check_depth(child, depth + 1);
}

}  // namespace

// Gumbo takes time and memory quadratic in the nesting, and has no limit of its own. Its allocator
// is the only place to stop it, so this one throws past a budget several times what flat HTML of
// the same size needs.
class Dom::Arena {
 public:
  explicit Arena(std::size_t html_bytes)
      : bytes_left_{limits::megabyte + (html_bytes * 200)},
        deadline_{thread_cpu_time() + 200ms + (html_bytes * 1us)} {}

  void* allocate(std::size_t bytes) {
    if (bytes > bytes_left_ || (++allocations_ % 1024 == 0 && thread_cpu_time() > deadline_)) {
      refuse_nesting();
    }
    bytes_left_ -= bytes;
    return memory_.allocate(bytes, alignof(void*));
  }

 private:
  std::pmr::monotonic_buffer_resource memory_;
  std::size_t bytes_left_;
  std::size_t allocations_ = 0;
  std::chrono::nanoseconds deadline_;
};

Dom::Dom(std::string_view html) : arena_{std::make_unique<Arena>(html.size())} {
  if (html.size() > limits::brief_bytes) {
    throw Error{Code::too_large,
                {compose("The brief is over the limit of {}", megabytes(limits::brief_bytes)),
                 "Save it without its pasted pictures, and use {--brief}."}};
  }
  GumboOptions options = kGumboDefaultOptions;
  options.max_errors = 0;  // each recorded error would copy the stack of open tags
  options.userdata = arena_.get();
  options.allocator = [](void* arena, std::size_t bytes) {
    return static_cast<Arena*>(arena)->allocate(bytes);
  };
  options.deallocator = [](void*, void*) {};
  root_ = gumbo_parse_with_options(&options, html.empty() ? "" : std::to_address(html.begin()),
                                   html.size())
              ->root;
  check_depth(root_, 0);
}

Dom::~Dom() = default;

bool Node::is_text() const { return !is_element(node_); }

std::string Node::tag() const {
  if (is_text()) return "";
  const GumboElement& element = node_->v.element;
  if (element.tag != GUMBO_TAG_UNKNOWN) return gumbo_normalized_tagname(element.tag);
  const std::string_view start_tag =
      trim({element.original_tag.data, element.original_tag.length}, "<");
  return ascii_lower(start_tag.substr(0, start_tag.find_first_of(" \t\r\n/>")));
}

std::optional<std::string_view> Node::attribute(const char* name) const {
  if (is_text()) return std::nullopt;
  const GumboAttribute* found = gumbo_get_attribute(&node_->v.element.attributes, name);
  return found != nullptr ? std::optional<std::string_view>{found->value} : std::nullopt;
}

bool Node::has_class(std::string_view name) const {
  const auto classes = attribute_or_empty("class");
  return classes.contains(name) && std::ranges::count(split(classes, " \t\r\n"), name) > 0;
}

std::vector<Node> Node::children() const {
  std::vector<Node> nodes;
  for (const GumboNode* child : child_nodes(node_)) {
    if (child->type != GUMBO_NODE_COMMENT) nodes.emplace_back(child);
  }
  return nodes;
}

std::string Node::text() const {
  if (is_text()) return node_->v.text.text;
  std::string all;
  for (const Node& child : children()) all += child.tag() == "br" ? "\n" : child.text();
  return all;
}

std::string_view Node::source() const {
  const GumboElement& element = node_->v.element;
  if (element.end_pos.offset < element.start_pos.offset || element.original_tag.length == 0)
    return {};
  return {element.original_tag.data,
          element.end_pos.offset - element.start_pos.offset + element.original_end_tag.length};
}

std::vector<Node> Node::find_all(const Test& test) const {
  std::vector<Node> found;
  for (const Node& child : children()) {
    if (child.is_text()) continue;
    const auto inside = test(child) ? std::vector{child} : child.find_all(test);
    found.insert(found.end(), inside.begin(), inside.end());
  }
  return found;
}

std::optional<Node> Node::find(const Test& test) const {
  for (const GumboNode* child : child_nodes(node_)) {
    if (!is_element(child)) continue;
    const Node element{child};
    if (auto found = test(element) ? element : element.find(test)) return found;
  }
  return std::nullopt;
}

std::optional<Node> Node::find_class(std::string_view name) const {
  return find([&](const Node& node) { return node.has_class(name); });
}

}  // namespace homeroom::brief
