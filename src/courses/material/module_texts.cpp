#include "courses/material/module_texts.hpp"

#include <fmt/core.h>

#include <set>
#include <span>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

namespace homeroom::courses {
namespace {

using canvas::ModuleItem;

// Empty if the course hides it.
template <class Fetch>
auto unless_hidden(Fetch fetch) -> std::optional<decltype(fetch())> {
  try {
    return fetch();
  } catch (const Error& error) {
    if (error.code() != Code::forbidden && error.code() != Code::not_found) throw;
    return std::nullopt;
  }
}

class Fetcher {
 public:
  Fetcher(canvas::CourseSource& source, canvas::Id course_id,
          const std::vector<canvas::Module>& modules,
          const std::map<canvas::Id, std::string>& revisions)
      : source_{source}, course_id_{course_id}, revisions_{revisions} {
    for (const canvas::Module& module : modules) {
      for (const ModuleItem& item : module.items) {
        items_.push_back(&item);
        texts_.by_item[item.id];
        if (item.type == "Page" && item.must_still_be_viewed())
          unviewed_.insert(item.page_url.value_or(""));
      }
    }
  }

  ModuleTexts fetch(const std::optional<PageBudget>& budget, const Progress& progress) {
    auto assignments =
        in_background([&] { return list_of("Assignment", &canvas::CourseSource::assignments); });
    auto discussions =
        in_background([&] { return list_of("Discussion", &canvas::CourseSource::discussions); });
    std::vector<const ModuleItem*> singles = take_listed_pages();
    if (budget && singles.size() > budget->most_single_pages) keep_nearest(singles, *budget);
    fetch_singly(singles, progress);
    take("Assignment", assignments.get(), [](const canvas::Assignment& each) {
      return ItemText{.html = each.description, .assignment_id = each.id};
    });
    take("Discussion", discussions.get(), [](const canvas::Discussion& each) {
      return ItemText{.html = each.message, .assignment_id = each.assignment_id};
    });
    return std::move(texts_);
  }

 private:
  bool has(std::string_view type) const {
    return std::ranges::any_of(items_, [&](const ModuleItem* item) { return item->type == type; });
  }

  template <class T>
  std::optional<std::vector<T>> list_of(std::string_view type,
                                        std::vector<T> (canvas::CourseSource::*list)(canvas::Id)) {
    return has(type) ? unless_hidden([&] { return (source_.*list)(course_id_); })
                     : std::vector<T>{};
  }

  template <class T, class Read>
  void take(std::string_view type, const std::optional<std::vector<T>>& list, Read read) {
    if (!list)
      return texts_.warnings.push_back(
          fmt::format("The course hides its {}s, so only their titles are searched.", type));
    std::map<canvas::Id, const T*> by_id;
    for (const T& each : *list) by_id[each.id] = &each;
    for (const ModuleItem* item : items_) {
      if (item->type == type && by_id.contains(item->content_id.value_or(0)))
        texts_.by_item[item->id] = read(*by_id[*item->content_id]);
    }
  }

  // Returns the pages that the list did not settle.
  std::vector<const ModuleItem*> take_listed_pages() {
    if (!has("Page")) return {};
    using enum canvas::Bodies;
    const auto list = unless_hidden(
        [&] { return source_.pages(course_id_, unviewed_.empty() ? included : left_out); });
    if (!list)
      texts_.warnings.emplace_back(
          "The course hides its Pages tab, so its pages are read one at a time.");
    if (!unviewed_.empty()) {
      texts_.warnings.push_back(fmt::format(
          "Left {} unread that you must still view: Canvas would count our reading as yours.",
          counted(unviewed_.size(), "page")));
    }
    std::map<std::string, canvas::Page> listed;
    for (const canvas::Page& page : list.value_or(std::vector<canvas::Page>{}))
      listed[page.url] = page;

    std::vector<const ModuleItem*> singles;
    for (const ModuleItem* item : items_) {
      if (item->type != "Page" || !item->page_url || unviewed_.contains(*item->page_url)) continue;
      const canvas::Page& page = listed[*item->page_url];
      ItemText& text = texts_.by_item[item->id];
      if (const auto updated = page.updated_at ? page.updated_at : item->updated_at)
        text.revision = rfc3339(*updated);
      text.html = page.body;
      if (page.body || page.locked_for_user) continue;
      text.is_unchanged = revisions_.contains(item->id) &&
                          revisions_.at(item->id) == text.revision && !text.revision.empty();
      if (!text.is_unchanged) singles.push_back(item);
    }
    return singles;
  }

  void keep_nearest(std::vector<const ModuleItem*>& singles, const PageBudget& budget) {
    std::map<const ModuleItem*, std::ptrdiff_t> places;
    for (const ModuleItem* item : items_) places.emplace(item, std::ssize(places));
    const canvas::Id assignment = budget.assignment();
    const auto own =
        std::ranges::find_if(items_,
                             [&](const ModuleItem* item) {
                               return item->type == "Assignment" && item->content_id == assignment;
                             }) -
        items_.begin();
    // What is taught before an assignment matters more than what comes after.
    std::ranges::sort(singles, {}, [&](const ModuleItem* item) {
      return places[item] < own ? own - places[item] : 3 * (places[item] - own);
    });
    for (const ModuleItem* item : std::span{singles}.subspan(budget.most_single_pages))
      texts_.by_item[item->id].is_unchanged = true;
    texts_.warnings.push_back(
        compose("To be quick, {} far from this assignment were not read. {homeroom search-modules} "
                "reads them all.",
                counted(singles.size() - budget.most_single_pages, "page")));
    singles.resize(budget.most_single_pages);
    texts_.is_complete = false;
  }

  void fetch_singly(const std::vector<const ModuleItem*>& singles, const Progress& progress) {
    std::atomic<std::size_t> done = 0;
    parallel_for(singles.size(), [&](std::size_t index) {
      const auto page =
          unless_hidden([&] { return source_.page(course_id_, *singles[index]->page_url); });
      if (page) texts_.by_item.at(singles[index]->id).html = page->body;
      progress({"Reading pages", ++done, singles.size()});
    });
  }

  canvas::CourseSource& source_;
  canvas::Id course_id_;
  const std::map<canvas::Id, std::string>& revisions_;
  std::vector<const ModuleItem*> items_;
  std::set<std::string> unviewed_;
  ModuleTexts texts_;
};

}  // namespace

ModuleTexts fetch_module_texts(canvas::CourseSource& source, canvas::Id course_id,
                               const std::vector<canvas::Module>& modules,
                               const std::map<canvas::Id, std::string>& revisions,
                               const std::optional<PageBudget>& budget, const Progress& progress) {
  return Fetcher{source, course_id, modules, revisions}.fetch(budget, progress);
}

}  // namespace homeroom::courses
