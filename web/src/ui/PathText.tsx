import { Fragment } from "react";

/** A path that reads from its top folder, left to right, whichever way each of its names runs. */
export const PathText = ({ path, className }: { path: string; className?: string }) => (
  <bdi dir="ltr" className={className}>
    {path.split("/").map((name, index) => (
      <Fragment key={index}>
        {index > 0 && "/"}
        <bdi>{name}</bdi>
      </Fragment>
    ))}
  </bdi>
);
