package sse

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
)

// race has ten streams ask for one key while the first is still rendering.
func race(t *testing.T, first frame) (renders int32, got []string) {
	t.Helper()
	var cache frameCache
	var count, asking atomic.Int32
	var streams sync.WaitGroup
	got = make([]string, 10)
	for i := range got {
		streams.Go(func() {
			asking.Add(1)
			got[i] = string(cache.get([]byte("key"), func() frame {
				if count.Add(1) == 1 {
					for asking.Load() < 10 {
						runtime.Gosched()
					}
					return first
				}
				return frame{bytes: []byte("own")}
			}).bytes)
		})
	}
	streams.Wait()
	return count.Load(), got
}

func TestAFrameIsRenderedOnceForAll(t *testing.T) {
	if renders, got := race(t, frame{bytes: []byte("shared")}); renders != 1 || got[0] != "shared" || got[9] != "shared" {
		t.Errorf("%d renders gave %q", renders, got)
	}
}

func TestAPrivateFrameGoesOnlyToItsRenderer(t *testing.T) {
	_, got := race(t, frame{bytes: []byte("private"), private: true})
	count := 0
	for _, bytes := range got {
		if bytes == "private" {
			count++
		}
	}
	if count != 1 {
		t.Errorf("the streams got %q", got)
	}
}

func TestTheFrameCacheStaysWithinItsBytes(t *testing.T) {
	var cache frameCache
	big := make([]byte, 1<<20)
	for i := range 100 {
		cache.get(fmt.Append(nil, i), func() frame { return frame{bytes: big} })
	}
	if cache.bytes > mostFrameBytes || len(cache.byKey) != len(cache.order) || cache.byKey["99"] == nil || cache.byKey["0"] != nil {
		t.Errorf("the cache holds %d bytes in %d frames", cache.bytes, len(cache.byKey))
	}
}
