print([[first "\n" ??/ )warren" 戦車戦車戦車戦車戦車戦車戦車戦車戦車]])
