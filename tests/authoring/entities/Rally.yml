- ~Merge:
  Scalars:
    text: "stages/Dunes.lua"
  Health: {regen: 0.0625}
