// The samples that `demo --serve` opens the web app on.
#pragma once
#include "agents/transcript.hpp"
#include "core/context.hpp"

namespace homeroom::operations {

constexpr char demo_folder[] = "homeroom-demo";

struct ServedDemo {
  Settings settings;
  Sample sample;
  agents::Transcript transcript;
};
ServedDemo prepare_served_demo(const std::filesystem::path& folder, const Progress& progress);

}  // namespace homeroom::operations
