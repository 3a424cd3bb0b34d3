Inherits: actors/Walker
Hero:
Burden:
Threat:
Target: {among: FOES}
# Heroes pass through each other, so that neither spoils the other's prediction.
CollisionMasks:
  uGroup: <%= Keep::Components::Group::HEROES %>
  uFilter: <%= ~Keep::Components::Group::HEROES & 255 %>
