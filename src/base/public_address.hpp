// Tells the internet from this computer and the networks around it.
#pragma once

struct sockaddr;

namespace homeroom {

bool is_public_address(const sockaddr& address);

}  // namespace homeroom
