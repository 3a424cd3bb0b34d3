-- The quest: follow the lich through the keep and destroy it. This script runs on the root.

local last_seen -- The name of a room.
local won = false

function Run()
  if won then return end
  local quest = self.Quest
  local text = "Find the lich"
  if quest.boss then
    last_seen = quest.boss:Nearest("Room").Room.name
    text = "The lich is in the " .. last_seen
  elseif last_seen then
    text = "The lich was last seen in the " .. last_seen
  end
  if text == quest.text then return end
  quest.text = text
  print(text)
end

function OnEvent.Died(died)
  local quest = self.Quest
  if died.victim ~= quest.boss then return end
  won = true
  quest.victories = quest.victories + 1
  quest.text = "The lich is destroyed"
  print(quest.text)
  World.Broadcast(Events.NewRound(), {delay = 5})
end

function OnEvent.NewRound()
  won, last_seen = false, nil
  World.Destroy(self:Find("rooms"))
  World.Spawn("Rooms", self)
end
