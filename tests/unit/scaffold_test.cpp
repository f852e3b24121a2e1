#include <gmock/gmock.h>

#include "base/text.hpp"
#include "brief/from_html.hpp"
#include "scaffold/imports.hpp"
#include "scaffold/named_files.hpp"
#include "scaffold/named_functions.hpp"

namespace homeroom::scaffold {
namespace {

using testing::ElementsAre;

std::vector<brief::TextBlock> read(const std::string& html) {
  return brief::text_blocks(brief::from_html(html));
}

std::string stubs(const std::string& html, const char* language = "python") {
  std::vector<std::string> found;
  for (const auto& function : named_functions(read(html), *find_language(language))) {
    found.push_back(function.name + '(' + function.parameters.source + ')');
  }
  return join(found, " ");
}

TEST(NamedFunctions, AreNotMadeOfProse) {
  EXPECT_EQ(
      stubs("Work in pairs (two students), for (at most) 10 points, in O(n). implement mean(xs)"),
      "mean(xs)");
  EXPECT_EQ(stubs("Write up the answer(s) as a report(PDF). Ask the TA(Smith)."), "");
}

TEST(NamedFunctions, AreFoundHoweverTheyAreAskedFor) {
  EXPECT_EQ(stubs("Function names: add, subtract and scale."), "add() subtract() scale()");
  EXPECT_EQ(stubs("Write a function called area that returns it."), "area()");
  EXPECT_EQ(stubs("Implement the functions push and pop(stack)."), "push() pop(stack)");
  EXPECT_EQ(stubs("Implement <code>parse</code> and <code>total</code>."), "parse() total()");
  EXPECT_EQ(stubs("<p>Write these functions:</p><ul><li><code>a1</code></li><li><code>b(x, "
                  "y=2)</code></li></ul>"),
            "a1() b(x, y=2)");
  EXPECT_EQ(stubs("<ol><li><code>median</code>: Consumes a list.</li></ol>"), "median()");
  EXPECT_EQ(stubs("<pre>def fib(n: int) -> int:\n    ...\n>>> is_prime(7)</pre>"),
            "fib(n: int) is_prime(arg1)");
  EXPECT_EQ(stubs("<code>gcd(4, 6)</code> is 2. Write <code>gcd(a, b)</code>."), "gcd(a, b)");
}

TEST(NamedFunctions, AreFoundInEverydayPhrasing) {
  for (const auto& [brief, wanted] : std::initializer_list<std::pair<const char*, const char*>>{
           {"Write a function called “average” that takes a list.", "average()"},
           {"Write a Python program with a function <code>add(a, b)</code>.", "add(a, b)"},
           {"Write a program that sorts it with the function <code>by_age(a)</code>.", ""},
           {"Your program must have a function called <code>is_prime</code>.", "is_prime()"},
           {"Your module must provide <code>encode(s)</code> and <code>decode(s)</code>.",
            "encode(s) decode(s)"},
           {"Given a list, <code>median(xs)</code> should return its middle.", "median(xs)"},
           {"The autograder will call <code>solve(grid)</code>.", "solve(grid)"},
           {"Your solution must include <code>parse_line</code> and <code>count_words</code>.",
            "parse_line() count_words()"},
           {"<p>Implement these functions:</p><ul><li>read_data</li><li>write_data</li></ul>",
            "read_data() write_data()"},
           {"Write a function <b>celsius_to_f</b> that converts.", "celsius_to_f()"},
           {"<p>Implement these:</p><pre>area(r)\nperimeter(r)</pre>", "area(r) perimeter(r)"},
           {"Implement the functions <code>f(x)</code>, <code>sum(xs)</code> and max(xs).",
            "f(x) sum(xs) max(xs)"},
           {"Implement <code>merge(a, *, deep=False)</code>.", "merge(a, *, deep=False)"},
           {"Implement functions called mean(xs), mode(xs).", "mean(xs) mode(xs)"},
           {"Write a function named greet, taking one parameter.", "greet()"},
           {"Write a function called sum_all and test it thoroughly.", "sum_all()"},
           {"Implement the function exactly as described. Implement functions recursively.", ""},
           {"Split with <code>train_test_split(X, y)</code> and fit "
            "<code>LinearRegression()</code>.",
            ""}}) {
    EXPECT_EQ(stubs(brief), wanted) << brief;
  }
  EXPECT_EQ(stubs("Implement the functions mean(xs) and median(xs).", "r"), "mean(xs) median(xs)");
}

TEST(NamedFunctions, LeaveOutWhatIsOnlyUsed) {
  EXPECT_EQ(
      stubs("Use <code>load_data(path)</code>, <code>len(xs)</code> and <code>np.zeros(3)</code>."),
      "");
  EXPECT_EQ(
      stubs("The module has a function named <code>choice</code>. Write <code>main()</code>."), "");
  EXPECT_EQ(stubs("Create a function named <code>ok</code> that takes <code>age</code> and "
                  "<code>has_id</code>."),
            "ok()");
  EXPECT_EQ(stubs("Create a variable named <code>total_cost</code>."), "");
  EXPECT_EQ(stubs("Fit <code>lm_robust(y ~ x)</code>, then <code>tidy()</code>.", "r"), "");
}

TEST(NamedFiles, AreNamesAndNotAddresses) {
  EXPECT_THAT(
      named_files(read(
          "Submit (Lab.py), lab.PY, data/in.csv and <code>app.js</code>. It must be named run.sh. "
          "Not <code>math.pi</code>, <code>r.json()</code>, example.com/a.py or ~/b.py.")),
      ElementsAre("Lab.py", "data/in.csv", "app.js", "run.sh"));
}

TEST(NamedImports, PutTheBriefsOwnFirstAndRequireOnlyKnownPackages) {
  const Imports imports = named_imports(
      read(
          "<p>Use NumPy, with prior notice. Do not use scipy.</p><p>import the data</p><pre>import "
          "os\nimport helper\n"
          "from __future__ import annotations\nimport pandas as pd</pre>"),
      *find_language("PY"));
  std::vector<std::string> statements;
  statements.reserve(imports.statements.size());
  for (const Import& each : imports.statements)
    statements.push_back(each.statement + (each.uncertain ? "?" : ""));
  EXPECT_THAT(statements,
              ElementsAre("from __future__ import annotations", "import os", "import helper?",
                          "import pandas as pd", "import numpy as np"));
  EXPECT_THAT(imports.requirements, ElementsAre("pandas>=2.2.0", "numpy>=1.26.0"));
}

}  // namespace
}  // namespace homeroom::scaffold
