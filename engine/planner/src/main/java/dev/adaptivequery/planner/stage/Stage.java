package dev.adaptivequery.planner.stage;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.adaptivequery.planner.estimate.Estimate;
import dev.adaptivequery.planner.plan.PlanNode;
import dev.adaptivequery.planner.plan.StageRead;
import java.util.List;

/**
 * A subtree of the plan whose inputs are all available, with its tasks.
 *
 * @param estimate the estimate of its output at launch
 */
public record Stage(
        @JsonProperty("id") int id,
        @JsonProperty("plan") PlanNode plan,
        @JsonProperty("expected") Estimate estimate,
        @JsonProperty("fragments") List<Fragment> fragments,
        @JsonProperty("sink") Sink sink) {
    public int getTaskCount() {
        return fragments.stream().mapToInt(fragment -> fragment.tasks().size()).sum();
    }

    public int getPartitionCount() {
        return switch (sink) {
            case ShuffleSink shuffle -> shuffle.partitioning().partitionCount();
            case ResultSink _ -> 1;
        };
    }

    public boolean writesResult() {
        return sink instanceof ResultSink;
    }

    public List<Integer> getInputStageIds() {
        return plan.findNodes(StageRead.class).stream()
                .map(StageRead::stageId)
                .distinct()
                .sorted()
                .toList();
    }

    public Task getTask(int index) {
        int offset = index;
        for (Fragment fragment : fragments) {
            if (offset < fragment.tasks().size()) {
                return new Task(
                        id,
                        index,
                        fragment.query(),
                        fragment.sampleQuery(),
                        fragment.inputs(),
                        fragment.tasks().get(offset),
                        sink);
            }
            offset -= fragment.tasks().size();
        }
        throw new IndexOutOfBoundsException(
                "Task index " + index + " is out of range for stage " + id + " with " + getTaskCount() + " tasks");
    }
}
