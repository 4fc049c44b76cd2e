extends "suite.gd"


func test_a_folder_loads_with_its_table_and_without_its_scenarios() -> void:
	var rules := RollgasRules.load("res://rules")
	same(rules.get_errors(), [])
	same(rules.get_tick_rate(), 50)
	same(Array(rules.get_kinds()), ["Archer", "Hero", "Totem"])
	same(Array(rules.get_modes()), ["Spar", "Sudden"])
	same(Array(rules.get_files()), ["res://rules/game.toml", "res://rules/tables/abilities.csv"])
	same(RollgasRules.load("res://rules/game.toml").get_fingerprint(), rules.get_fingerprint())


func test_errors_name_the_file_and_the_line() -> void:
	DirAccess.make_dir_recursive_absolute("user://broken")
	var file := FileAccess.open("user://broken/a.toml", FileAccess.WRITE)
	file.store_string('attributes.Health = {}\n\ngame.bars = ["Helth"]\n')
	file.close()
	var error := RollgasRules.load("user://broken").get_errors()[0]
	same([error.file, error.line], ["user://broken/a.toml", 3])
	check("Health" in error.help, "the help names the nearest attribute")

	var game := new_match()
	var failures := record(game.failed)
	game.rules_path = "user://broken"
	check(not game.start_offline() and not game.session, "the match does not start")
	logged("user://broken/a.toml:3: unknown attribute `Helth`")
	check("a.toml:3" in failures[0], "the signal names the place")


func test_rules_that_an_export_would_miss_are_pointed_out() -> void:
	var game := new_match()
	game.rules_path = "res://elsewhere"
	check(not game.start_offline(), "there are no rules")
	logged("no .toml files at `res://elsewhere`")
	logged("rollgas/rule_folders")
	logged("the rules have errors")


func test_bad_settings_fail_with_their_names() -> void:
	var cases: Array[Array] = [
		["setup", "players", 300, "`players` is 300"],
		["setup", "players", 5, "players"],
		["setup", "mode", "Spa", "Spar"],
		["setup", "kinds", PackedStringArray(["Hreo"]), "Hero"],
		["setup", "teams", PackedInt32Array([0, 1, 2]), "`teams` has 3"],
		["setup", "end_frame", -1, "`end_frame` is -1"],
		["network", "port", 70000, "`port` is 70000"],
		["network", "listen_address", "here", "`listen_address`"],
		["network", "input_delay", 99, "delay"],
		["network", "loss_percent", NAN, "`loss_percent`"],
		["network", "disconnect_timeout", -1.0, "`disconnect_timeout`"],
		["network", "lobby_key", PackedByteArray([1]), "has 1 bytes"],
	]
	for case in cases:
		var game := new_match()
		var failures := record(game.failed)
		var part: Resource = game.get(case[0])
		part.set(case[1], case[2])
		check(not game.host() and case[3] in failures[0], "%s gave %s" % [case, failures])


func test_bad_addresses_and_files_fail() -> void:
	var game := new_match()
	var failures := record(game.failed)
	game.join("127.0.0.1", 1)
	game.start_online(["local"])
	game.play_replay("user://absent.replay")
	game.play_replay("res://rules/game.toml")
	var words: Array[String] = ["is not an address", "1 seats", "absent.replay", "not a"]
	for index in words.size():
		check(words[index] in failures[index], str(failures[index]))
	same(game.save_replay("user://none.replay"), ERR_UNAVAILABLE)


func test_bad_names_are_logged_and_change_nothing() -> void:
	var game := new_match()
	game.start_offline()
	game.get_pad(0).set_button(&"Pnch", true)
	logged("Punch")
	same(game.view.get_player(0).get_attribute(&"Helth"), 0.0)
	logged("Health")
	check(not game.command(0, "Earn", {"Coins": 1.5}), "a value must be whole")
	logged("not an integer")
	check(not game.command(2, "Earn", {"Coins": 1}), "there is no such player")
	logged("player 2")
	check(not (game.view.get_player(256) or game.view.get_actor(-1) or game.get_pad(9)), "nulls")


func test_a_misspelt_key_of_a_scene_is_pointed_out_once() -> void:
	var game := new_match()
	game.actor_scenes[&"hero"] = game.actor_scenes[&"Hero"]
	game.projectile_scenes[&"Arow"] = game.projectile_scenes[&"Arrow"]
	game.start_offline()
	play(game, 3)
	check("`hero`" in errors[0] and "`Hero`" in errors[0], "the nearest kind is named")
	check("`Arow`" in errors[1] and "`Arrow`" in errors[1], "the nearest hit is named")
	logged("`actor_scenes`")
	logged("`projectile_scenes`")


func test_a_null_setup_or_network_fails() -> void:
	for property: String in ["setup", "network"]:
		var game := new_match()
		var failures := record(game.failed)
		game.set(property, null)
		var results := [
			game.host(),
			game.start_online(["local", "empty"]),
			game.join("127.0.0.1:7000", 1),
			game.watch("127.0.0.1:7000"),
		]
		same([results, failures.size()], [[false, false, false, false], 4])
		same(game.start_offline(), property == "network")
		for message: String in failures:
			check("`%s` is null" % property in message, message)


func test_a_bad_time_or_speed_is_logged_and_play_goes_on() -> void:
	var game := new_match()
	game.start_offline()
	for bad: float in [NAN, INF, -INF, -1.0, 1e300]:
		var frame := game.view.get_frame()
		game.advance(bad)
		logged("the time given to `advance` is")
		game.speed = bad
		logged("`speed` is")
		play(game, 3)
		same([game.view.get_frame(), game.speed], [frame + 3, 1.0])


func test_secrets_are_not_saved_with_a_scene() -> void:
	var network := RollgasNetwork.new()
	network.port = 7123
	network.lobby_key = Crypto.new().generate_random_bytes(32)
	network.identity = network.lobby_key
	ResourceSaver.save(network, "user://network.tres")
	var text := FileAccess.get_file_as_string("user://network.tres")
	check("7123" in text and "PackedByteArray" not in text, text)
