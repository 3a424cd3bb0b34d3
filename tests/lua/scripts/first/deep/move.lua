function OnEvent.Ping(ping) self.Transform.position.x = ping.amount end
