#include "workspaces/routing.hpp"

#include <gmock/gmock.h>

#include "brief/from_html.hpp"

namespace homeroom::workspaces {
namespace {

Evidence evidence_of(const char* title, const char* html, const char* submission_type = "",
                     const char* extension = nullptr) {
  canvas::Assignment assignment{.name = title, .submission_types = {submission_type}};
  if (extension != nullptr) assignment.allowed_extensions = {extension};
  return gather_evidence(assignment, brief::from_html(html));
}

// The language, or "writing".
std::string route(const Evidence& evidence) {
  return classify(evidence).type == AssignmentType::writing ? "writing"
                                                            : detect_language(evidence).language;
}

TEST(Routing, ProseAboutAnySubjectIsWriting) {
  EXPECT_EQ(
      route(evidence_of("Week 4", "Interview a therapist and relate it to what we read in class.")),
      "writing");
  EXPECT_EQ(route(evidence_of(
                "Ethics", "In 500 words, argue whether algorithms and Python code can be fair.")),
            "writing");
  EXPECT_EQ(route(evidence_of("Week 2", "What did you find hardest about for loops in Java?",
                              "discussion_topic")),
            "writing");
  EXPECT_EQ(route(evidence_of(
                "Unit 3", "Evaluate a public health program and its function in your community.")),
            "writing");
  EXPECT_EQ(
      route(evidence_of(
          "Unit 5",
          "Design a program to reduce smoking. Discuss how you would implement it, in 2 pages.")),
      "writing");
  EXPECT_EQ(route(evidence_of("Unit 6", "Develop a care plan. Implement interventions.")),
            "writing");
  EXPECT_EQ(route(evidence_of("Untitled", "")), "writing");
}

TEST(Routing, ShortRequestsForCodeAreCoding) {
  EXPECT_EQ(route(evidence_of("HW 1", "Write a function that reverses a string.")), "python");
  EXPECT_EQ(route(evidence_of("HW 2", "See the handout.", "online_upload", "java")), "java");
  EXPECT_EQ(route(evidence_of("Lab 2", "Fit a regression in R and submit your script.")), "r");
  EXPECT_EQ(route(evidence_of("Week 6", "Build a web page with a JavaScript counter.")),
            "javascript");
  EXPECT_EQ(route(evidence_of("Essay word counter", "Write a program that reads an essay.")),
            "python");
  EXPECT_EQ(route(evidence_of("HW 3", "Port this Java program to Python.")), "python");
  EXPECT_EQ(route(evidence_of("PA 3", "Implement a linked list in C++.")), "cpp");
}

TEST(Routing, QuotesItsReasonsAndIsLessSureOfAMixedBrief) {
  const TypeVerdict clear = classify(evidence_of("Essay", "Write an essay of 900 words."));
  EXPECT_THAT(clear.reasons, testing::Contains(testing::HasSubstr("\"900 words\"")));
  EXPECT_GT(clear.confidence, 0.95);
  EXPECT_LT(classify(evidence_of("Lab", "Write a program, and 2 pages on it.")).confidence, 0.8);
}

}  // namespace
}  // namespace homeroom::workspaces
