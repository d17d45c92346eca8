"""The only place that knows pymunk: ground and water, tasks, the step loop, traces, the audit."""
