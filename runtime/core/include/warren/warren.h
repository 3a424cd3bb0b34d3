#pragma once

// All of warren::core that a game usually needs.

#include "warren/commands.h"
#include "warren/components.warren.h"
#include "warren/entity_patch.h"
#include "warren/events.h"
#include "warren/hooks.h"
#include "warren/lingering.h"
#include "warren/many.h"
#include "warren/math.h"
#include "warren/query.h"
#include "warren/random.h"
#include "warren/reach.h"
#include "warren/schema.h"
#include "warren/signals.h"
#include "warren/system.h"
#include "warren/terms.h"
#include "warren/world.h"
