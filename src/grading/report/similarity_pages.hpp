// similarity.html, and similarity/N.html for each pair whose sources were kept.
#pragma once
#include "grading/report/reports.hpp"

namespace homeroom::grading {

void make_similarity_pages(const std::string& title, const Similarity& found,
                           const ReportSink& sink);

}  // namespace homeroom::grading
