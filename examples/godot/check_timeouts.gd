# Prints the headers for the default deadline, and for two under a millisecond. For Godot 3.
extends SceneTree

const Aimer = preload("aimer.gd")


func _initialize() -> void:
	var aimer := Aimer.new()
	for deadline in [aimer.deadline, 0.0004, 0.0]:
		aimer.deadline = deadline
		print(aimer.headers().join("; "))
	aimer.free()
	quit()
