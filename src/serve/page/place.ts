// What is shown lives in the address's fragment, so each view has a link and the back button works.
export interface Place {
  skill?: string;
  tab?: string;
  target?: string;
  /** A file of the source. */
  file?: string;
  /** A file of the target's output. */
  output?: string;
  /** A spot in the view: a heading, a line such as `L12`, or a field. */
  at?: string;
}

export const currentPlace = (): Place => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const queryOf = (values: object): string =>
  String(new URLSearchParams(Object.entries(values).filter(([, value]) => value !== undefined)));

export const linkTo = (place: Place): string => `#${queryOf(place)}`;

/** Shows the current place again, as after a new token. */
export const showAgain = (): boolean => dispatchEvent(new Event("hashchange"));
