#include "student/payload.hpp"

#include <fmt/core.h>

#include "base/archive.hpp"
#include "base/crypto.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "brief/markdown_to_html.hpp"
#include "brief/typed_text.hpp"
#include "core/clients.hpp"
#include "core/credentials.hpp"
#include "scaffold/sources.hpp"
#include "services/github/commits.hpp"
#include "student/draft.hpp"
#include "student/draft_file.hpp"
#include "student/own_files.hpp"

namespace homeroom::student {
namespace {

using workspaces::DestinationKind;

constexpr char nothing_changed[] = "No file has changed since the workspace was made.";
constexpr char upload_type[] = "online_upload";
constexpr char text_type[] = "online_text_entry";
constexpr char url_type[] = "online_url";

std::string in_words(std::vector<std::string> types) {
  for (std::string& type : types)
    type = type == upload_type ? "files"
           : type == text_type ? "text"
           : type == url_type  ? "a web address"
                               : replace_all(type, "_", " ");
  return join(types, " or ");
}

[[noreturn]] void refuse(const Message& cause, const Message& remedy) {
  throw Error{Code::invalid_input, {cause + ", so nothing was handed in", remedy}};
}

class Packer {
 public:
  Packer(Context& context, const Work& work, const PayloadRequest& request)
      : context_{context}, work_{work}, rules_{work.assignment}, request_{request} {}

  Payload pack(std::vector<PayloadFile> sent) {
    const std::string form = chosen_form(!sent.empty());
    payload_.submission_type = form == "url" ? url_type : form == "text" ? text_type : upload_type;
    if (!rules_.takes(*payload_.submission_type))
      refuse(compose("The assignment takes {}, not {}", in_words(rules_.submission_types),
                     in_words({*payload_.submission_type})),
             "Choose another form with {--as}, {--file} or {--url}.");
    if (form == "url") {
      pack_url();
    } else if (form == "text") {
      pack_text();
    } else if (!sent.empty()) {
      pack_sent(std::move(sent), form);
    } else {
      pack_files(request_.file.empty() ? folder_files() : named_files(), form);
    }
    // Canvas removes a box to tick.
    static const Pattern box{R"(<input type="checkbox"( checked="")?[^>]*>)"};
    if (payload_.text)
      payload_.text = box.replace(
          *payload_.text, [](const Pattern::Match& match) { return match[1].empty() ? "☐" : "☑"; });
    if (payload_.text) payload_.plain_text = trim(brief::typed_text(*payload_.text).text, "\n");
    refuse_tokens("The submission", payload_.text.value_or("") + payload_.url.value_or(""));
    return std::move(payload_);
  }

 private:
  std::string chosen_form(bool has_sent_file) {
    const bool has_files = has_sent_file || !request_.file.empty();
    if (int{has_files} + int{request_.url.has_value()} + int{request_.text.has_value()} +
            int{request_.plain_text.has_value()} >
        1)
      throw Error{Code::usage,
                  {"Canvas takes files, an address or text, but only one of them at a time",
                   "Leave the others out."}};
    const std::string given = has_files                              ? "upload"
                              : request_.url                         ? "url"
                              : request_.text || request_.plain_text ? "text"
                                                                     : "";
    const std::string as = ascii_lower(request_.as.value_or(""));
    if (!one_of(as, {"", "files", "zip", "text", "url"}) ||
        (!as.empty() && !given.empty() && given != (one_of(as, {"files", "zip"}) ? "upload" : as)))
      throw Error{Code::usage,
                  {compose("What was given cannot go as \"{}\"", as),
                   "Use files, zip, text or url, or leave out {--as}."}};
    if (!as.empty() || !given.empty()) return as.empty() ? given : as;
    if (!work_.folder)
      return rules_.takes(text_type) && (!rules_.takes(url_type) || stored(DestinationKind::notion))
                 ? "text"
             : rules_.takes(url_type) ? "url"
                                      : "upload";
    const bool is_prose = work_.manifest ? work_.manifest->route.assignment_type ==
                                               workspaces::AssignmentType::writing
                                         : fs::exists(*work_.folder / "draft.md");
    if (is_prose && rules_.takes(text_type) &&
        (!rules_.takes(upload_type) || (has_draft() && formats_asked_for(rules_).empty())))
      return "text";
    return rules_.takes(upload_type) ? "upload" : rules_.takes(url_type) ? "url" : "text";
  }

  std::optional<Known> stored(DestinationKind kind) {
    if (!known_) known_ = known_workspaces(context_);
    std::optional<Known> latest;
    for (const Known& each : *known_) {
      if (each.assignment_id == rules_.id && each.workspace.route.destination == kind)
        latest = each;
    }
    return latest;
  }

  bool is_untouched(const std::string& path, std::string_view bytes) const {
    return work_.manifest && work_.manifest->is_untouched(path, bytes);
  }

  bool has_draft() const {
    const fs::path file = *work_.folder / "draft.md";
    return fs::exists(file) && !is_untouched("draft.md", read_file(file, limits::brief_bytes));
  }

  bool allows(std::string_view name) const {
    return rules_.allowed_extensions.empty() ||
           std::ranges::any_of(rules_.allowed_extensions, [&](const std::string& each) {
             return ascii_lower(name).ends_with('.' + ascii_lower(trim(each, ". ")));
           });
  }

  void refuse_tokens(const std::string& name, std::string_view bytes) const {
    std::vector<std::string> tokens = own_tokens(context_.settings());
    if (auto key = context_.settings().get("OPENAI_API_KEY")) tokens.push_back(std::move(*key));
    if (std::ranges::any_of(tokens, [&](const std::string& token) {
          return token.size() >= 8 && bytes.contains(token);
        }))
      refuse(name + " holds one of your access tokens", "Take it out, and keep it in .env.");
  }

  void add(const std::string& name, std::string bytes, std::vector<std::string> contents = {}) {
    if (is_private(name)) refuse(name + " is private", "Leave it out.");
    if (!allows(name))
      refuse(compose("The assignment takes only {} files, not {}",
                     join(rules_.allowed_extensions, ", "), name),
             "Save your work in such a form. Name that file with {--file}.");
    if (bytes.empty()) refuse(name + " is empty", "Check that you have saved it.");
    if (std::ranges::count(payload_.files, name, &PayloadFile::name) > 0)
      refuse("Two files are named " + name, "Rename one. Or use {--as} zip.");
    refuse_tokens(name, bytes);
    payload_.files.push_back({name, std::ssize(bytes), std::move(contents), std::move(bytes)});
  }

  void pack_sent(std::vector<PayloadFile> sent, const std::string& form) {
    if (form != "zip" || sent.size() == 1) {
      for (PayloadFile& each : sent) add(each.name, std::move(each.bytes));
      return;
    }
    Files files;
    for (PayloadFile& each : sent) {
      if (is_private(each.name)) refuse(each.name + " is private", "Leave it out.");
      if (!files.emplace(each.name, File{std::move(each.bytes)}).second)
        refuse("Two files are named " + each.name, "Rename one.");
    }
    pack_files(std::move(files), form);
  }

  // A draft goes in the format that is asked for, unless the student has saved it so already.
  void convert_draft(Files& files) {
    const std::vector<std::string> formats = formats_asked_for(rules_);
    if (formats.empty() || !files.contains("draft.md") || !has_draft()) return;
    const bool is_saved = std::ranges::any_of(files, [&](const auto& each) {
      return std::ranges::count(formats, extension_of(each.first)) > 0 &&
             !is_untouched(each.first, each.second.bytes);
    });
    if (const auto made = is_saved ? std::nullopt : converted_draft(*work_.folder, formats)) {
      refuse_tokens("draft.md", files.at("draft.md").bytes);
      add(made->name, made->bytes);
      payload_.files.back().source = sha256_hex(files.at("draft.md").bytes);
      payload_.warnings.push_back(
          fmt::format("draft.md goes as {}, which pandoc made.", made->name));
      if (extension_of(made->name) != formats.front())
        payload_.warnings.push_back(
            fmt::format("pandoc could not make a .{} file here.", formats.front()));
    } else if (!is_saved) {
      const Message cause = compose(
          "The assignment asks for a .{} file, and pandoc{} is not installed or could not make one",
          join(formats, " or ."),
          formats.front() == "pdf" ? ", or an engine for it such as xelatex," : "");
      const Message remedy =
          compose("Save your draft as a .{} file, and name that with {--file}.", formats.front());
      if (!allows("draft.md")) refuse(cause, remedy);
      return payload_.warnings.push_back(cause + ". " + remedy);
    }
    files.erase("draft.md");
    payload_.left_out.emplace_back("draft.md");
  }

  Files named_files() const {
    Files files;
    for (const std::string& typed : request_.file) {
      const fs::path file =
          work_.folder && !fs::exists(typed) ? *work_.folder / typed : fs::path{typed};
      if (is_private(file.generic_string())) refuse(typed + " is private", "Leave it out.");
      const std::string name = one_line(file.filename().generic_string());
      if (!files.emplace(name, File{read_file(file, limits::workspace_bytes)}).second)
        refuse("Two files are named " + name, "Rename one.");
    }
    return files;
  }

  Files folder_files() {
    if (!work_.folder)
      refuse("The assignment takes files, and none was named",
             "Name your workspace, or each file with {--file}.");
    auto [files, left_out] = own_files(*work_.folder);
    payload_.left_out = std::move(left_out);
    std::erase_if(files, [](const auto& each) { return workspaces::is_handout(each.first); });
    if (std::ranges::all_of(
            files, [&](const auto& each) { return is_untouched(each.first, each.second.bytes); })) {
      if (files.empty() || files.contains("draft.md"))
        refuse("Nothing has been written in " + work_.folder->generic_string(),
               "Check that it is the right folder, and that you have saved your work.");
      payload_.warnings.emplace_back(nothing_changed);
    }
    convert_draft(files);
    return std::move(files);
  }

  void pack_files(Files files, const std::string& form) {
    const bool is_named = !request_.file.empty();
    const bool is_prose = work_.manifest && work_.manifest->route.assignment_type ==
                                                workspaces::AssignmentType::writing;
    if (form == "zip" ||
        (form == "upload" && !is_named && !is_prose && files.size() > 1 && allows("a.zip"))) {
      FileSet zip;
      for (const auto& [path, file] : files) {
        refuse_tokens(path, file.bytes);
        zip.put(path, file);
      }
      const std::string name{trim(slug(rules_.name).substr(0, 60), "-")};
      return add((name.empty() ? "submission" : name) + ".zip", write_zip(zip), zip.paths());
    }
    const bool has_changes =
        !payload_.files.empty() || std::ranges::any_of(files, [&](const auto& each) {
          return allows(each.first) && !is_untouched(each.first, each.second.bytes);
        });
    for (auto& [path, file] : files) {
      // A source file that the course gave may be needed by the rest; our own README and tests are
      // not.
      const bool is_filler =
          is_untouched(path, file.bytes) &&
          (((is_prose || scaffold::is_empty_entry(path, file.bytes)) && has_changes) ||
           looks_like_test(path) || path.starts_with('.') || extension_of(path) == "md");
      if (is_named || (allows(path) && !is_filler && !file.bytes.empty())) {
        add(std::string{file_name_of(path)}, std::move(file.bytes));
      } else {
        payload_.left_out.push_back(path);
      }
    }
    if (payload_.files.empty())
      refuse(compose("The assignment takes only {} files, and the workspace has none",
                     join(rules_.allowed_extensions, ", ")),
             "Save your work in such a form. Name that file with {--file}.");
  }

  void pack_text() {
    if (request_.plain_text) {
      payload_.text =
          trim(*request_.plain_text).empty() ? "" : brief::html_as_typed(*request_.plain_text);
    } else if (request_.text) {
      payload_.text = brief::markdown_to_html(*request_.text);
    } else if (work_.folder) {
      if (!has_draft())
        refuse("Nothing has been written in draft.md", "Write your text there, and save it.");
      payload_.text =
          brief::markdown_to_html(read_text_file(*work_.folder / "draft.md", limits::brief_bytes));
      static const Pattern inside_word{R"(\w<em>[^<\s]+</em>\w|\w<b>\w)"};
      if (inside_word.found_in(*payload_.text))
        payload_.warnings.emplace_back(
            "Markdown took some * or < inside a word as formatting. If it was code or arithmetic, "
            "put it in `backticks`.");
      if (brief::typed_text(*payload_.text).media > 0)
        payload_.warnings.emplace_back("Pictures on your computer do not go with the text.");
    } else if (const auto page = stored(DestinationKind::notion)) {
      notion::Client client = notion_client(context_);
      Draft draft = draft_on_page(client, page->place, page->workspace);
      payload_.text = std::move(draft.html);
      if (!draft.left_out.empty())
        payload_.warnings.push_back(
            fmt::format("Text cannot carry these from the page: {}.", join(draft.left_out, ", ")));
    } else {
      refuse("There is no draft.md or Notion page for this assignment",
             "Name your workspace's folder.");
    }
    if (trim(*payload_.text).empty())
      refuse("The draft is empty", "Write your text under the Draft heading.");
  }

  std::string ask_git(std::vector<std::string> arguments, const std::string& cause) const {
    const auto finished = run_git(*work_.folder, std::move(arguments));
    if (!finished || finished->exit_code != 0)
      refuse(cause, "Push it to GitHub, or give the address with {--url}.");
    return std::string{trim(finished->output)};
  }

  void pack_url() {
    if (request_.url) {
      if (!Url::parse(*request_.url))
        refuse("That is not a web address", "Write it in full, starting with https://.");
      payload_.url = trim(*request_.url);
      return;
    }
    github::Api api = github_api(context_);
    std::optional<github::Address> address;
    if (work_.folder) {
      address = github::parse_address(api, ask_git({"config", "--get", "remote.origin.url"},
                                                   "The folder has no repository on GitHub"));
    } else if (const auto made = stored(DestinationKind::github)) {
      address = github::Address{made->place};
    }
    const auto repository =
        address ? github::find_repository(api, address->full_name) : std::nullopt;
    if (!repository)
      refuse("There is no GitHub repository for this work that your token can see",
             "Give the address with {--url}.");
    const std::string commit = work_.folder
                                   ? pushed_commit(api, *repository)
                                   : github::tip_of(api, *repository, repository->default_branch);
    payload_.url = repository->url + "/tree/" + commit;
    if (work_.folder ? !has_changed_a_file()
                     : std::ranges::all_of(github::history_of(api, *repository, commit),
                                           [](const github::Commit& each) {
                                             return each.is_first ||
                                                    workspaces::is_our_commit(each.message);
                                           }))
      payload_.warnings.emplace_back(nothing_changed);
  }

  bool has_changed_a_file() const {
    return work_.folder &&
           std::ranges::any_of(own_files(*work_.folder).files, [&](const auto& each) {
             return !is_untouched(each.first, each.second.bytes);
           });
  }

  std::string pushed_commit(github::Api& api, const github::Repository& repository) const {
    std::string commit = ask_git({"rev-parse", "HEAD"}, "The folder has no commit");
    const auto changed =
        ask_git({"--no-optional-locks", "status", "--porcelain", "--untracked-files=normal"},
                "git could not read the folder");
    for (const auto line : lines(changed)) {
      const std::string_view path = trim(trim(line).substr(2));
      if (!is_private(path) && !is_clutter(path))
        refuse(fmt::format("{} is not committed", path), "Commit and push your work first.");
    }
    if (!github::find_commit(api, repository, commit))
      refuse("Your last commit is not on GitHub", "Run `git push` first.");
    return commit;
  }

  Context& context_;
  const Work& work_;
  const canvas::Assignment& rules_;
  const PayloadRequest& request_;
  std::optional<std::vector<Known>> known_;
  Payload payload_;
};

}  // namespace

Payload payload_for(Context& context, const Work& work, const PayloadRequest& request,
                    std::vector<PayloadFile> sent) {
  return Packer{context, work, request}.pack(std::move(sent));
}

}  // namespace homeroom::student
