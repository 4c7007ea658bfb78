# Prints the archer game's results.json for a person to read.

def tenths: . * 10 | round / 10;
def rate(hits): "\(100 * hits / .chances | tenths)%";
def hits($name):
    "\($name): of \(.chances) chances, leadshot hits \(rate(.leadshot)) and the baseline \(rate(.baseline))"
    + " (\(1000 * .leadshot / .baseline | round / 1000) times)";
def ticks: map(.ticks | tostring) | join(", ");

(.contest
    | (.all | hits("all")), (.steppers | hits("steppers")), (.jumpers | hits("jumpers")),
      (.all | "only leadshot hits \(.leadshot_only), and only the baseline \(.baseline_only)"),
      (.all | "of \(.steady) arrows whose mob kept its course, leadshot hits \(.steady_hits)"),
      (.all | "fire held: \(.blocked // 0) blocked, \(.out_of_reach // 0) out of reach, \(.unavailable // 0) unavailable"),
      (.microseconds_a_shot | "the mod's time a shot: \(.elapsed | round) us elapsed, \(.processor | round) us of processor")),
(.digging
    | "ticks until digging counts: \(.by_hand.dug | ticks) by hand, and \(.unannounced.dug | ticks) unannounced",
      "ticks until building counts: \(.by_hand.built | ticks) by hand, and \(.unannounced.built | ticks) unannounced"),
"seconds until an arrow lands: \(.hang.seconds | tenths) after a hang, and \(.restart.seconds | tenths) after a restart"
