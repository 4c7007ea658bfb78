package aim

import (
	"time"

	pb "leadshot/gen/leadshot/v1"
	"leadshot/world"
)

// ToWire converts one of the game's vectors.
func ToWire(v world.Vec) *pb.Vec3 {
	return &pb.Vec3{X: v.X, Y: v.Y, Z: v.Z}
}

func fromWire(v *pb.Vec3) world.Vec {
	return world.Vec{X: v.GetX(), Y: v.GetY(), Z: v.GetZ()}
}

// Request asks for a shot of the game's gun, to be fired a round trip from now.
func Request(target *pb.Target, roundTrip time.Duration) *pb.InterceptRequest {
	return &pb.InterceptRequest{
		Shooter: &pb.Shooter{Delay: roundTrip.Seconds()},
		Target:  target,
		Projectile: &pb.ProjectileSpec{
			Launch:   &pb.ProjectileSpec_Speed{Speed: world.MuzzleSpeed},
			Gravity:  ToWire(world.Gravity),
			Lifetime: world.Lifetime,
		},
	}
}

// Surroundings describes the game's boulder.
func Surroundings() *pb.Surroundings {
	boulder := &pb.Sphere{Center: ToWire(world.BoulderCenter), Radius: world.BoulderRadius}
	return &pb.Surroundings{
		Obstacles: []*pb.Obstacle{{Id: "boulder", Shape: &pb.Obstacle_Sphere{Sphere: boulder}}},
	}
}
