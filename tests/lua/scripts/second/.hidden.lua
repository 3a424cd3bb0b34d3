print("An editor left this behind")
