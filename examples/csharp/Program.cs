using Example;
using Leadshot;

using var world = new World(Settings.Address, new WorldOptions { Timeout = Settings.Timeout });
if (args is not ["ask"]) return Loop.Play(world);
Ask.AnswerAll(world);
return 0;
