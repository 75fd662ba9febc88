// Where the seats go in the table's grid: clockwise from the bottom, which is "to the left".

/** Values of `grid-area`, for each place and for the piles, and of `grid-template-rows`. */
export interface Seating {
  places: string[];
  centre: string;
  rows: string;
}

const columns = 24;

/** Rows of seats share the height equally, unless a large hand needs more. */
function seatRows(count: number): string {
  return `repeat(${count}, minmax(min-content, 1fr))`;
}

function area(row: number, column: number, span: number): string {
  return `${row} / ${column + 1} / auto / span ${span}`;
}

function spread(row: number, seats: number): string[] {
  const span = seats > 1 ? columns / seats : 16;
  const start = (columns - span * seats) / 2;
  return Array.from({ length: seats }, (_, index) => area(row, start + index * span, span));
}

/** Along the top and the bottom, and from four seats one at each side. */
export function wideSeating(seats: number): Seating {
  const side = seats < 4 ? 0 : seats < 9 ? 7 : 6;
  const along = side ? seats - 2 : seats;
  const bottom = spread(3, Math.floor(along / 2)).reverse();
  const top = spread(1, Math.ceil(along / 2));
  const ring = side
    ? [...bottom, area(2, 0, side), ...top, area(2, columns - side, side)]
    : [...bottom, ...top];
  const first = Math.floor(bottom.length / 2);
  return {
    places: [...ring.slice(first), ...ring.slice(0, first)],
    centre: area(2, side, columns - 2 * side),
    rows: seatRows(3),
  };
}

/** Up the left and down the right, with the piles across the middle. */
export function narrowSeating(seats: number): Seating {
  const half = columns / 2;
  const rows = Math.max(2, Math.ceil(seats / 2));
  const middle = Math.floor(rows / 2) + 1;
  const line = (row: number): number => (row < middle ? row : row + 1);
  const places = Array.from({ length: seats }, (_, place) => {
    if (seats === 2 || (place === 0 && seats % 2)) return area(line(rows - place), 0, columns);
    return place < rows
      ? area(line(rows - place), 0, half)
      : area(line(place - rows + 1), half, half);
  });
  return {
    places,
    centre: area(middle, 0, columns),
    rows: `${seatRows(middle - 1)} min-content ${seatRows(rows - middle + 1)}`,
  };
}
