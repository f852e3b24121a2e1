// What a sandbox shows of this machine, as bubblewrap's arguments.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "sandbox/bubblewrap.hpp"

namespace homeroom::sandbox {

// Where root puts the prepared folder, in a mount namespace of its own, for nobody to reach.
constexpr char reachable_folder[] = "/mnt";
// The descriptors below this are kept free for those that a sandbox is given.
constexpr int above_fixed_numbers = 10;

struct View {
  std::vector<std::string> words;
  std::vector<Descriptor> files;  // that the words name by number
  const char* overlay = nullptr;  // of /usr, to be mounted on "merged" in the prepared folder
  // An overlay takes a folder's owner from the highest layer that has it. So these are made empty,
  // in memory and beneath the overlay, to let an ordinary user write anywhere in /usr.
  std::vector<std::string> own_folders;
};
View view_of(const System& system, Purpose purpose);

Descriptor memory_file(std::string_view bytes = {});

}  // namespace homeroom::sandbox
