// A network that only this process and its children can reach: a Linux network namespace.
#pragma once

#include <cstddef>

/// Whether this system lets us make one.
bool can_have_private_network();

/// Leaves the machine's network for good. Call it before there is a second thread.
void enter_private_network();

/// Makes the private network as slow as a real one, with `tc`. False if that cannot be done.
bool limit_private_network(std::size_t megabits_a_second);
