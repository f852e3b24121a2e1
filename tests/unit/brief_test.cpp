#include <gtest/gtest.h>

#include "brief/from_html.hpp"
#include "brief/secrets.hpp"
#include "brief/to_markdown.hpp"

namespace homeroom::brief {
namespace {

void expect_markdown(std::initializer_list<std::pair<const char*, const char*>> rows) {
  for (const auto& [html, markdown] : rows)
    EXPECT_EQ(to_markdown(from_html(html)), std::string{markdown} + '\n');
}

TEST(Brief, ReadsEachFormOfEquation) {
  expect_markdown({
      {R"(a <img class="equation_image" alt="LaTeX: x^2">)", "a $`x^2`$"},
      {R"(a <img src="/equation_images/%255Cpi?scale=1">)", "a $`\\pi`$"},
      {R"(a <img class="equation_image" data-equation-content="x>1" x-canvaslms-safe-mathml="<math><mo>></mo></math>">)"
       R"(<span class="hidden-readable"><math><mi>x</mi></math></span>)",
       "a $`x>1`$"},
      {R"(\(a_1\) costs $5)", "$`a_1`$ costs <span>$</span>5"},
      {"<p>$$e=mc^2$$</p>", "```math\ne=mc^2\n```"},
      {"a <math><mfrac><mn>1</mn><msqrt><mi>n</mi></msqrt></mfrac></math>",
       "a $`\\frac{1}{\\sqrt{n}}`$"},
      {R"(<code>\(a\)</code> $5 or $10)", R"(`\(a\)` $5 or $10)"},
  });
}

TEST(Brief, ReadsTheListsOfCanvassEditor) {
  expect_markdown({
      {"<ul><li>a</li><ul><li>b</li></ul></ul>", "- a\n  - b"},
      {R"(<ol><li>a</li><li style="list-style-type: none;"><ol><li>b</li></ol></li><li>c</li></ol>)",
       "1. a\n   1. b\n2. c"},
      {R"(<ul><li style="list-style-type: none"><ul><li>a</li></ul></li></ul>)", "- a"},
      {R"(<ol start="4"><li>a</li><li value="9">b</li></ol>)", "4. a\n\n<!-- -->\n\n9. b"},
  });
}

TEST(Brief, ReadsPastedStyles) {
  expect_markdown({
      {R"(<b style="font-weight:normal"><p>a <span style="font-weight: 700">b </span>c</p></b>)",
       "a **b** c"},
      {R"(<p>&nbsp;</p><p><span style="font-family: 'Courier New'">x_y</span></p>)", "`x_y`"},
      {"<b>Note:</b>read un<i>do</i>ne", "<strong>Note:</strong>read un<em>do</em>ne"},
      {"<pre>n<sup>2</sup></pre>", "```\nn^2\n```"},
      {"<pre>a<br>&nbsp;&nbsp;```</pre>", "````\na\n  ```\n````"},
      {R"(<pre>see <a href="https://a.example/">docs</a></pre>)",
       "```\nsee docs\n```\n\n[docs](https://a.example/)"},
      {"<script>x()</script><details><summary>Hint</summary>Look</details>", "**Hint**\n\nLook"},
  });
}

TEST(Secrets, AreRemovedAndExamplesAreNot) {
  EXPECT_EQ(without_secrets("/files/1?verifier=1&verifier=2&b=3.", {}), "/files/1?b=3.");
  EXPECT_EQ(without_secrets("caf\xe9 \\/files\\/1?b=3\\u0026verifier=x", {}),
            "caf\xe9 \\/files\\/1?b=3");
  EXPECT_EQ(without_secrets("see /files/1?b=3&amp;verifier=x9.", {}), "see /files/1?b=3.");
  for (const char* kept : {"a?access_token=YOUR_TOKEN", R"(url + "?verifier=" + v)",
                           "signed&verifier==1", "/cb?verifier=abc"}) {
    EXPECT_EQ(without_secrets(kept, {}), kept);
  }
}

}  // namespace
}  // namespace homeroom::brief
