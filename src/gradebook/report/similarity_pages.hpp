// similarity.html, and similarity/N.html for each pair whose sources were kept.
#pragma once
#include "gradebook/report/reports.hpp"

namespace homeroom::gradebook {

void make_similarity_pages(const std::string& title, const Similarity& found,
                           const ReportSink& sink);

}  // namespace homeroom::gradebook
