# Prints the headers for the default deadline, and for two under a millisecond.
# Run it in the project examples/godot.
extends SceneTree

const Aimer = preload("res://aimer.gd")


func _initialize() -> void:
	var aimer := Aimer.new()
	for deadline in [aimer.deadline, 0.0004, 0.0]:
		aimer.deadline = deadline
		print(aimer.headers().join("; "))
	aimer.free()
	quit()
