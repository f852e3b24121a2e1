#include "scaffold/named_functions.hpp"

#include <map>

#include "base/file_set.hpp"
#include "base/text.hpp"
#include "scaffold/wording.hpp"

namespace homeroom::scaffold {
namespace {

using brief::TextBlock;

constexpr std::size_t most_functions = 100;
constexpr std::size_t most_mentions = 5000;

// How well a mention shows the parameters; the best one is kept.
enum class Shown { nothing, example, names, definition };

bool is_never_a_stub(std::string_view name) {
  static const Pattern words{
      "(?i)[a-z]+_|main|makefile|readme|string|print|solution|o|and|or|the|an?|that|which|to|below|"
      "above|"
      "in|of|"
      "for|with|as|from|"
      "using|"
      "described|listed|so|on|by|you|we|it|then|functions?|named|called"};
  return words.matches(name) || one_of(extension_of(name), {"r", "rmd", "qmd", "csv", "md", "txt"});
}

class Finder {
 public:
  explicit Finder(const Language& language)
      : is_r_{language.name == "r"},
        is_typed_{language.is_typed},
        syntax_{language},
        definition_{language.definition},
        library_{language.words("library_functions")} {}

  void read(const TextBlock& passage) {
    is_optional_ = speaks_of_option(passage.is_code ? std::string{last_prose_}
                                                    : passage.lead_in + ' ' + passage.text);
    if (passage.is_code) return read_code(passage);
    last_prose_ = passage.text;
    static const Pattern mention{
        R"((`?)(def +)?([\w.:$%@-]*\w)\(((?:[^()`]|\([^()`]*\))*)\)|`([^`]*)`|\b([a-z][a-z0-9]*(?:_\w+|[A-Z]\w*))\b(\.\w)?)"
        R"(|(?i:\b(function names?:|functions? (?:named|called):?|implement (?:the )?functions?(?: named| called)?:?) ))"};
    for (std::size_t from = 0; mentions_++ < most_mentions;) {
      const auto found = mention.find(passage.text, from);
      if (!found) break;
      const Pattern::Match& match = *found;
      from = end_in(passage.text, match[0]);
      if (!match[3].empty()) {
        // A stub outside its class would be no use.
        static const Pattern method{R"(^`? method\b)"};
        if (is_typed_ || !passage.text.contains("class") ||
            !method.found_in(std::string_view{passage.text}.substr(from)))
          read_call(match, Wording{passage, match[0]});
        if (!match[1].empty())
          from = std::min(passage.text.find('`', from), passage.text.size()) + 1;
      } else if (!match[8].empty()) {
        read_plain_list(passage, from);
      } else if (match[7].empty()) {
        // A whole signature in backticks, with its types or its keyword.
        static const Pattern typed{R"(^(?:[\w:<>,\[\]]+[ *&]+)+(\w+) ?\(([^()]*)\)(?: const)?;?$)"};
        const auto signature =
            is_typed_ || match[5].starts_with("function ") ? typed.find(match[5]) : std::nullopt;
        const Wording wording{passage, match[0]};
        if (signature && !wording.only_uses_it())
          add((*signature)[1], (*signature)[2], Shown::definition, is_request(wording));
        read_lone_name(match[5].empty() ? match[6] : match[5], wording);
      }
    }
  }

  std::vector<Function> finish() {
    std::set<std::string> parameters;
    for (const Function& function : functions_) {
      parameters.insert(function.parameters.names.begin(), function.parameters.names.end());
    }
    std::erase_if(functions_, [&](const Function& function) {
      return (shown_[function.name] == Shown::nothing && parameters.contains(function.name)) ||
             (!function.is_asked_for && one_of(function.name, {"foo", "bar", "baz"}));
    });
    for (Function& function : functions_) {
      if (shown_[function.name] == Shown::nothing && calls_.contains(function.name)) {
        function.parameters = syntax_.parameters(calls_[function.name]);
      }
    }
    return std::move(functions_);
  }

 private:
  void read_code(const TextBlock& passage) {
    static const Pattern call{
        R"((?m)^(>>> |assert )?(?:print\()?(\w+)\(((?:[^()\n]|\([^()\n]*\))*)\))"};
    // What introduces the code says whether it is to be written, or is only there to be looked at.
    static const Pattern request{
        R"((?i)\b(implement|complete|finish|fill in|write|define|fix|signatures?|stubs?|skeleton)\b)"};
    static const Pattern example{
        R"((?i)\b(examples?|for instance|e\.g\.|bad|poor(ly)?|avoid|(do not|don.t|never) (write|do)|consider|suppose|recall|provided|like this)\b)"};
    static const Pattern unfinished{R"(\b(pass|TODO|NotImplemented\w*)\b|\.\.\.|(?i:your code))"};
    static const Pattern sentence_end{R"([.!?]\s+\p{Lu})"};
    const auto ends = sentence_end.occurrences(last_prose_, -1);
    const std::string_view lead =
        last_prose_.substr(ends.empty() ? 0 : start_in(last_prose_, ends.back()));
    const bool is_example = example.found_in(lead) && !unfinished.found_in(passage.text);
    for (const auto& match : definition_.find_all(passage.text, most_functions)) {
      const bool is_known = std::ranges::count(functions_, match[1], &Function::name) > 0;
      if (!match[2].starts_with("self") && (is_known || !is_example))
        add(match[1], match[2], Shown::definition, !is_example && request.found_in(lead));
    }
    const bool are_signatures =
        Wording{passage, std::string_view{passage.text}.substr(0, 0)}.asks_for_it();
    for (const auto& match : call.find_all(passage.text, most_functions)) {
      if ((are_signatures || !match[1].empty()) && !library_.contains(match[2]))
        add(match[2], match[3], Shown::example, are_signatures);
    }
  }

  void read_call(const Pattern::Match& match, const Wording& wording) {
    static const Pattern plural_or_format{R"(s|es|[A-Z]{2,})"};
    const std::string_view name = match[3];
    const std::string_view shown = match[4];
    const bool asked = !match[2].empty() || wording.asks_for_it();
    const bool introduced = wording.describes_a_function() || wording.is_about_writing();
    const bool is_capital = std::isupper(static_cast<unsigned char>(name[0])) != 0;
    const bool all_named = syntax_.parameters(shown).all_named;
    calls_.emplace(name, shown);

    if (!asked &&
        (wording.only_uses_it() || library_.contains(name) || name.size() == 1 || is_capital))
      return;
    // R briefs name library functions all the time, and no list could hold them all.
    if (!asked && is_r_ && !wording.is_about_writing()) return;
    if (match[1].empty() && !looks_like_code(name)) {
      const bool is_word = is_capital || !all_named ||
                           (plural_or_format.matches(shown) && !wording.describes_a_function());
      if (is_word || (!asked && !introduced)) return;
    }
    add(name, shown,
        !match[2].empty() ? Shown::definition
        : all_named       ? Shown::names
                          : Shown::example,
        asked || is_request(wording));
  }

  void read_lone_name(std::string_view name, const Wording& wording) {
    if (!syntax_.is_name(name) || wording.only_uses_it() || wording.calls_it_something_else())
      return;
    const bool described = wording.describes_a_function();
    const bool wanted = is_r_ || library_.contains(name)
                            ? described && wording.is_about_writing()
                            : described || (wording.is_about_writing() && looks_like_code(name));
    if (wanted || wording.asks_for_it()) add(name, "", Shown::nothing, is_request(wording));
  }

  // "…functions named add, subtract and scale": a word counts if the list goes on or ends after it.
  void read_plain_list(const TextBlock& passage, std::size_t from) {
    static const Pattern item{
        R"(^["“'‘]?(\w+)["”'’]?(, and |, | and | or |\(| that\b| which\b|[.;:]|$)?)"};
    const std::string_view text = passage.text;
    if (Wording{passage, text.substr(from, 0)}.only_uses_it()) return;
    const bool is_named = !text.substr(0, from).ends_with("unction ");
    for (bool first = true; const auto match = item.find(text.substr(from)); first = false) {
      const std::string_view name = (*match)[1];
      const std::string_view ending = (*match)[2];
      const bool stands_alone = ending.data() != nullptr || (first && is_named);
      if ((!stands_alone && !looks_like_code(name)) ||
          (name.ends_with("ly") && ending != "(" && !one_of(name, {"multiply", "apply", "tally"})))
        return;
      add(name, "", Shown::nothing, true);
      if (!ending.ends_with(' ')) return;
      from += (*match)[0].size();
    }
  }

  static bool is_request(const Wording& wording) {
    return wording.asks_for_it() || (wording.is_about_writing() && wording.describes_a_function());
  }

  void add(std::string_view name, std::string_view shown, Shown quality, bool is_asked_for) {
    if (!syntax_.is_name(name) || is_never_a_stub(name)) return;
    auto known = std::ranges::find(functions_, name, &Function::name);
    if (known == functions_.end()) {
      if (functions_.size() == most_functions) return;
      known = functions_.insert(known, {std::string{name}, {}});
    }
    known->is_asked_for |= is_asked_for && !is_optional_ && !library_.contains(name);
    Shown& best = shown_[known->name];
    if (quality > best || (quality == best && known->parameters.names.empty())) {
      best = quality;
      known->parameters = syntax_.parameters(shown);
    }
  }

  bool is_r_;
  bool is_typed_;
  bool is_optional_ = false;  // what the current passage asks for
  Syntax syntax_;
  Pattern definition_;
  std::set<std::string, std::less<>> library_;
  std::vector<Function> functions_;
  std::map<std::string, Shown> shown_;
  std::map<std::string, std::string> calls_;  // may show the parameters of a lone name
  std::size_t mentions_ = 0;
  std::string_view last_prose_;
};

}  // namespace

std::vector<Function> named_functions(const std::vector<TextBlock>& passages,
                                      const Language& language) {
  Finder finder{language};
  for (const auto& passage : passages) finder.read(passage);
  return finder.finish();
}

}  // namespace homeroom::scaffold
