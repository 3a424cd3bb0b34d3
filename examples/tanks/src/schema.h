#pragma once

// The game's components and events, and the names from Warren that its systems use.

#include <warren/physics.h>
#include <warren/warren.h>

#include "arena.warren.h"
#include "events.warren.h"
#include "look.warren.h"
#include "match.warren.h"
#include "tank.warren.h"

namespace tanks {

using warren::Color;
using warren::Commands;
using warren::Entity;
using warren::EntityID;
using warren::EntityPatch;
using warren::EventManagerHandle;
using warren::FromLink;
using warren::FromParents;
using warren::FromParentWith;
using warren::FromRoot;
using warren::IfHas;
using warren::Lookup;
using warren::Many;
using warren::MatrixComponent;
using warren::NetworkOwner;
using warren::Optional;
using warren::Query;
using warren::Required;
using warren::RigidBody;
using warren::System;
using warren::TransformComponent;
using warren::Vector2f;
using warren::Vector3f;

}  // namespace tanks
