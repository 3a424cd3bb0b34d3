-- Capture the flag: scoring, the clock, respawns and supplies. Edit it while the game runs.
-- Its state is all in the Match component, so it survives a reload and a save.

local match = assert(self.Match)
local rules = assert(self.Rules)

--- The arena's descendants that have the component.
---@param component string
local function all(component)
  local found, queue = {}, { self:Find("red"), self:Find("blue") }
  for _, entity in ipairs(queue) do
    if entity[component] then found[#found + 1] = entity end
    for _, child in ipairs(entity:Children()) do queue[#queue + 1] = child end
  end
  return found
end

---@return string
local function side_of(entity)
  return entity:Nearest("Team").Team.side
end

---@return string
local function name_of(seat)
  return side_of(seat):lower() .. " " .. seat.Identifier.name
end

---@param side string
---@param text string
local function announce(side, text)
  if #match.news == 3 then table.remove(match.news, 1) end
  table.insert(match.news, { text = text, side = side, time = match.clock })
  print(("%6.1f  %s"):format(match.clock, text))
end

---@param delay number
local function respawn(seat, delay)
  seat:Send(Events.Respawn { whim = math.random(0, 0xffff) }, ON_ENTITY, { delay = delay })
end

local function finish()
  local leader = match.red > match.blue and "RED" or "BLUE"
  match.result = match.red == match.blue and "a draw" or leader:lower() .. " wins"
  announce(leader, match.result)
end

function Start()
  for _, seat in ipairs(all("Seat")) do respawn(seat, 0.1 + math.random() / 2) end
end

---@param dt number
function Run(dt)
  match.next_supply = match.next_supply - dt
  if match.next_supply < 0 then
    match.next_supply = rules.supply_seconds
    local pads = all("Pad")
    if #pads > 0 then pads[math.random(#pads)]:Send(Events.Supply()) end
  end

  if match.result ~= "" then return end
  match.clock = match.clock + dt
  if match.clock >= rules.match_seconds then finish() end
end

function OnEvent.Destroyed(event)
  if event.seat then respawn(event.seat, rules.respawn_seconds) end
end

local verbs = { TAKEN = "takes", DROPPED = "drops", RETURNED = "returns", CAPTURED = "captures" }

function OnEvent.FlagMoved(event)
  if match.result ~= "" or not event.team then return end
  local owner = side_of(event.team)
  local flag = "the " .. owner:lower() .. " flag"
  if not event.seat then return announce(owner, flag .. " goes home") end

  local side = side_of(event.seat)
  announce(side, ("%s %s %s"):format(name_of(event.seat), verbs[event.how], flag))
  if event.how ~= "CAPTURED" then return end
  local score = side:lower()
  match[score] = match[score] + 1
  if match[score] >= rules.captures_to_win then finish() end
end

function OnEvent.Rematch()
  if match.result == "" then return end
  self.Match = {} -- Every field goes back to its default.
  World.Broadcast(Events.Recall())
  Start()
end
