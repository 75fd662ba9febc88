import { ActionKind, type Answer, type Decision, serve } from "unoref";

function decide({ legal, seed }: Decision): Answer {
  // A Wild Draw Four that is a bluff would lose a challenge.
  const honest = legal.filter((action) => !action.bluff);
  const plays = honest.filter((action) => action.kind === ActionKind.PLAY);

  // Any card will do, for now. Can you choose better? A decision also has `view`, with your hand
  // and the table. Take randomness from `seed`, and a run can be repeated exactly.
  if (plays.length > 0) return plays[seed % plays.length];
  return honest[0];
}

serve(decide);
