package bench;

import robocode.AdvancedRobot;

/** Checks the harness: it never moves. */
public class Still extends AdvancedRobot {}
