package engine

import "sync"

// memo holds what costs too much to work out for each request.
type memo[T any] struct {
	mu     sync.Mutex
	values map[string]T
}

// remember keeps no failure, so that a later request tries again.
func remember[T any](m *memo[T], key string, work func() (T, error)) (value T, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, known := m.values[key]
	if known {
		return value, nil
	}
	if value, err = work(); err != nil {
		return value, err
	}
	if m.values == nil {
		m.values = map[string]T{}
	}
	m.values[key] = value
	return value, nil
}
