// The modules with which scripts time themselves. They time the evaluator, not generated code.

import { PyClass, PyInstance, PyModule } from "../runtime/classes.ts";
import { wrongType } from "../runtime/errors.ts";
import { call, natives } from "../runtime/functions.ts";
import type { PyValue, Site } from "../runtime/values.ts";

function now(): number {
  return performance.now() / 1000;
}

export function timeModule(): PyModule {
  return new PyModule(
    "time",
    natives({ "time()": now, "perf_counter()": now, "monotonic()": now }),
  );
}

function timeCalls(site: Site, callee: PyValue, count: PyValue): number {
  const calls = typeof count === "bigint" ? count : wrongType(site, "An int", count);
  const start = now();
  for (let done = 0n; done < calls; done++) {
    call(callee, [], site);
  }
  return now() - start;
}

export function timeitModule(): PyModule {
  return new PyModule(
    "timeit",
    natives({
      "default_timer()": now,
      "timeit(stmt, number)": timeCalls,
      "Timer(stmt)": (_, callee) =>
        new PyModule(
          "Timer",
          natives({ "timeit(number)": (site, count) => timeCalls(site, callee, count) }),
        ),
    }),
  );
}

/** `datetime.now()` gives a moment that can only be subtracted from another. */
export function datetimeModule(): PyModule {
  const moments = new Map<PyValue, number>();
  const secondsAt = (moment: PyValue, site: Site): number =>
    moments.get(moment) ?? wrongType(site, "A datetime", moment);
  const methods = natives({
    "__sub__(self, other)": (site, end, start) => {
      const seconds = secondsAt(end, site) - secondsAt(start, site);
      return new PyModule("timedelta", natives({ "total_seconds()": () => seconds }));
    },
    "now()": () => {
      const moment = new PyInstance(datetime);
      moments.set(moment, now());
      return moment;
    },
  });
  const datetime = new PyClass("datetime", [], methods);
  return new PyModule("datetime", new Map([["datetime", datetime]]));
}
