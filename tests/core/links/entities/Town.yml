Children:
  - Identifier: {name: hall}
    LastingName: {name: mayor}
    Quest:
      boss: {named: lich}
      steps: [{giver: .}, {giver: {named: lich}}]
