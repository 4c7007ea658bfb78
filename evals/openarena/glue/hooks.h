/* What tools/add_hooks.py makes the game call. Each of the game's files is built with this. */
#pragma once

struct bot_state_s;
struct gentity_s;

/* The one weapon of this match. */
extern int ls_weapon;

/* The bot has just aimed at an enemy that it sees. */
void LS_EnemySeen(const struct bot_state_s *bot);

/* All bots have thought, and none has moved yet. */
void LS_Frame(struct bot_state_s **bots);

/* The bot has turned, and its view is about to be sent. */
void LS_SnapView(struct bot_state_s *bot);

/* Damage is about to be done, and armour has not yet reduced it. */
void LS_Damage(const struct gentity_s *victim, int damage, int flags);

/* These stand in for G_RunThink and G_RunMissile, and call them. */
void LS_RunThink(struct gentity_s *entity);
void LS_RunMissile(struct gentity_s *missile);
