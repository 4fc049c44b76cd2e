extends "suite.gd"
## Several peers in one process, over UDP on loopback.

var _peers: Array[RollgasMatch] = []


func test_a_rollback_frees_a_node_cancels_its_cue_and_smooths_the_correction() -> void:
	var first := _host()
	var second := _join(first, 1)
	_settle()
	var cancelled := record(first.cue_cancelled)
	var started := record(first.cue_started)
	var added := record(first.actor_added)
	# The first peer runs ahead, and has not heard of the silence when it plants.
	var frame := maxi(first.view.get_frame(), second.view.get_frame())
	_play_to(second, frame)
	_play_to(first, frame + 3)
	tap(first, 0, &"Plant")
	_play_to(first, frame + 5)
	same([added.size(), started.size()], [1, 1])
	tap(second, 1, &"Silence")
	second.get_pad(1).set_stick(Vector2.RIGHT)
	_play_to(second, frame + 5)
	OS.delay_msec(5)
	_play_to(first, frame + 6)
	check((added[0] as Node).is_queued_for_deletion(), "the totem's node is freed")
	check(first.view.get_player(1).get_position().x > 1.25, "the walk has been corrected")
	var node := first.get_player_node(1)
	var body := node.actor.get_body()
	check(node.position.x < body.previous.x - 0.1, "the node has not jumped there")
	second.get_pad(1).clear()
	_settle()
	same([cancelled.size(), cancelled[0].id], [1, started[0].id])
	check(started[1].late > 0.0, "the silence's cue starts late")
	near(node.position, node.actor.get_position(), 0.01)


func test_a_rollback_makes_the_node_of_an_actor_that_was_not_predicted() -> void:
	var first := _host()
	var second := _join(first, 1)
	_settle()
	var added := record(first.actor_added)
	_play_to(first, second.view.get_frame() + 4)
	tap(second, 1, &"Plant")
	_run(func() -> bool: return not added.is_empty())
	near((added[0] as Node3D).position, Vector3(1, 0, -6))


func test_nobody_gets_in_unless_admitted() -> void:
	var host := _peer()
	var keys := record(host.join_requested, 3)
	host.host()
	var guest := _peer()
	var failures := record(guest.failed)
	guest.join(_address(host), 1)
	_run(func() -> bool: return not keys.is_empty())
	_settle()
	same(keys[0], guest.session.get_public_key())
	check(host.view.get_player(1).is_seat_empty(), "the guest waits")
	same([guest.has_started, guest.get_child_count()], [false, 0])
	host.session.refuse(keys[0])
	_run(func() -> bool: return not failures.is_empty())
	same(guest.session.get_error(), failures[0])


func test_a_peer_without_the_lobby_key_gets_no_answer() -> void:
	var host := _peer()
	var keys := record(host.join_requested, 3)
	host.network.lobby_key = Crypto.new().generate_random_bytes(32)
	host.host()
	var guest := _peer()
	var failures := record(guest.failed)
	guest.network.handshake_timeout = 0.5
	guest.join(_address(host), 1)
	_run(func() -> bool: return not failures.is_empty())
	same(keys, [])
	guest.network.handshake_timeout = 30.0
	guest.network.lobby_key = host.network.lobby_key
	guest.join(_address(host), 1)
	_run(func() -> bool: return not keys.is_empty())


func test_a_late_guest_sees_the_match_leaves_and_returns() -> void:
	var host := _host()
	var left := record(host.player_left)
	host.command(0, "PickArcher")
	host.get_pad(0).set_stick(Vector2.LEFT)
	play(host, 30)
	host.get_pad(0).clear()
	var guest := _join(host, 1)
	_settle()
	same(guest.get_player_node(0).kind, &"Archer")
	near(guest.get_player_node(0).position, host.view.get_player(0).get_position(), 0.01)
	check(guest.get_player_node(0).position.x < -1.0, "the host has walked")
	guest.command(1, "Earn", {"Coins": 4})
	check(not guest.command(0, "Earn", {"Coins": 4}), "only for a local player")
	logged("player 0 is not at this peer")
	_run(func() -> bool: return host.view.get_player(1).get_stat(&"Gold") == 4)

	guest.network.identity = guest.session.get_identity()
	guest.stop()
	_run(func() -> bool: return left == [1])
	var returning := []
	host.join_requested.connect(
		func(_key: PackedByteArray, _seat: int, is_back: bool) -> void: returning.append(is_back)
	)
	var joined := record(guest.player_joined)
	guest.join(_address(host), 1)
	_run(func() -> bool: return joined == [1])
	same([returning, guest.view.get_player(1).get_stat(&"Gold")], [[true], 4])


func test_a_silent_peer_interrupts_and_is_dropped() -> void:
	var host := _peer()
	host.network.disconnect_timeout = 1.5
	_open(host)
	var guest := _join(host, 1)
	_settle()
	var interrupted := record(host.interrupted)
	var left := record(host.player_left)
	_peers.erase(guest)
	_run(func() -> bool: return left == [1])
	same(interrupted, [1])


func test_players_and_both_kinds_of_spectator_end_alike_on_a_bad_link() -> void:
	var host := _peer()
	host.setup.end_frame = 400
	host.network.latency_ms = 15
	host.network.loss_percent = 10.0
	_open(host)
	var guest := _join(host, 1)
	for live: bool in [true, false]:
		_peer().watch(_address(host), live)
	host.ticked.connect(_wander.bind(host, 0))
	guest.ticked.connect(_wander.bind(guest, 1))
	for peer in _peers:
		_run(peer.session.is_finished)
	for peer in _peers:
		same([peer.view.get_frame(), peer.view.get_checksum()], [400, host.view.get_checksum()])
	var rollbacks: int = host.session.get_stats().rollbacks + guest.session.get_stats().rollbacks
	check(rollbacks > 0, "someone rolled back")
	check(guest.session.get_ping(0) >= 15, "the delay shows in the ping")
	same(guest.session.get_replay(), host.session.get_replay())


func test_a_port_is_taken_until_its_match_stops() -> void:
	var first := _host()
	var second := _peer()
	var failures := record(second.failed)
	second.network.port = first.session.get_port()
	check(not second.host() and "cannot bind" in failures[0], "the port is taken")
	first.stop()
	check(second.host() and second.host(), "the port is free")


func test_a_freed_match_says_goodbye_and_frees_its_port_though_its_session_is_held() -> void:
	var host := _peer()
	# With this timeout, only a goodbye can end the wait below.
	host.network.disconnect_timeout = 60.0
	_open(host)
	var guest := _join(host, 1)
	_settle()
	var left := record(host.player_left)
	var held := guest.session
	var port := held.get_port()
	_peers.erase(guest)
	guest.free()
	_run(func() -> bool: return left == [1])
	var next := _peer()
	next.network.port = port
	check(next.host() and held.get_port() == 0, "the port is free")


func test_only_a_spectator_from_the_start_needs_the_matchs_setup() -> void:
	var host := _peer()
	host.setup.seed = 7
	_open(host)
	_settle()
	var spectator := _peer()
	var failures := record(spectator.failed)
	spectator.setup = RollgasSetup.new()
	spectator.watch(_address(host), true)
	_run(func() -> bool: return spectator.has_started)
	spectator.watch(_address(host), false)
	_run(func() -> bool: return not failures.is_empty())
	check(not spectator.has_started, "another seed is refused")
	spectator.setup.seed = 7
	spectator.watch(_address(host), false)
	_run(func() -> bool: return spectator.view.get_frame() > 10)
	same(failures.size(), 1)


func _peer() -> RollgasMatch:
	var peer := new_match()
	if not _peers.is_empty():
		peer.setup = _peers[0].setup
	_peers.append(peer)
	return peer


func _host() -> RollgasMatch:
	return _open(_peer())


func _open(host: RollgasMatch) -> RollgasMatch:
	host.host()
	host.join_requested.connect(host.session.admit.unbind(2))
	return host


func _join(host: RollgasMatch, seat: int) -> RollgasMatch:
	var guest := _peer()
	var joined := record(host.player_joined)
	guest.join(_address(host), seat)
	_run(func() -> bool: return seat in joined)
	return guest


func _address(peer: RollgasMatch) -> String:
	return "127.0.0.1:%d" % peer.session.get_port()


func _wander(peer: RollgasMatch, player: int) -> void:
	peer.get_pad(player).set_stick(Vector2.from_angle(peer.view.get_frame() >> 3))


## Pacing may skip a tick, so this counts frames.
func _play_to(peer: RollgasMatch, frame: int) -> void:
	for _tick in 50:
		if peer.view.get_frame() < frame:
			peer.advance(TICK)
	same(peer.view.get_frame(), frame)


func _tick_all() -> void:
	for peer in _peers:
		peer.advance(TICK)
	OS.delay_msec(5)


func _settle() -> void:
	for _tick in 80:
		_tick_all()


func _run(is_done: Callable) -> void:
	var deadline := Time.get_ticks_msec() + 30000
	while not is_done.call() and Time.get_ticks_msec() < deadline:
		_tick_all()
	var has_happened: bool = is_done.call()
	check(has_happened, "it did not happen in 30 s")
