local bites = {}

function Run(dt)
  local x = math.random() * 40 - 20
  local readings = self.Diary.readings
  readings.waves = (readings.waves or 0) + math.sin(x) * math.cos(3 * x) + math.tan(x / 7)
  readings.angles = math.atan(x, dt) + math.asin(x / 20) * math.acos(x / 21)
  readings.growth = math.exp(x) + math.log(math.abs(x), 3) + math.sqrt(dt) + x % 0.3 + x ^ 2
  self.Spin.rate = self.Spin.rate + math.sin(readings.waves) * dt
end

function OnEvent.Bite(bite)
  bites[#bites + 1] = bite.depth / 7
  table.sort(bites)
  self.Diary.last = string.format("%s %g %.3f %s", table.concat(bites, " "), 1e-7 * bite.depth,
                                  self.Spin.rate, 0 / 0)
end
