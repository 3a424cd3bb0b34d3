#pragma once

// Everything in the library warren::net.

#include "warren/network_client.h"
#include "warren/network_server.h"
#include "warren/simulated_link.h"
