// The TypeScript SDK for unoref agents. The messages are those of agent.proto.
export {
  ActionKind,
  Card,
  Colour,
  DrawReason,
  EventKind,
  Fault,
  Prompt,
  RulesMissedUno,
  RulesScoring,
  RulesStacking,
  RulesWildFourTest,
} from "./agent.pb.js";
export type { Action, Event, Rules, View } from "./agent.pb.js";
export type { ActionInit, Answer, Bot, Decision, Ending } from "./bot.js";
export { colourOf, isBlack, pointsOf, Rank, rankOf, textOf } from "./cards.js";
export { serve, serveBots, type ServeOptions } from "./serve.js";
